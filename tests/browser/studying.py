"""What the tests of the study board share."""

from playwright.sync_api import expect


def open_board(player, query="size=9"):
    player.page.goto(f"/studies/new/?{query}")
    player.expect_board()
    return player


def expect_dots(player, count):
    expect(player.on_board(".dot:not(.ghost, .pending)")).to_have_count(count)


def pick(player, *points):
    """Clicks points of a board that the press of a button may have scrolled away."""
    player.page.locator("#board").scroll_into_view_if_needed()
    player.click(*points)


def try_moves(player, *points):
    player.page.locator("#board").scroll_into_view_if_needed()
    for point in points:
        player.click(point)
        expect(player.dot(point)).to_be_attached()


def expect_moves(player, *labels):
    expect(player.page.locator("#moves button")).to_have_text(list(labels))


def press_twice(player, name, pause_ms=150):
    """Two real clicks or taps on the pixels where the button was at first."""
    place = player.aim_at(name)
    first = player.press_at(place)
    player.page.wait_for_timeout(pause_ms)
    player.press_at(place, at=first + pause_ms / 1000)


def open_study(player, link):
    player.page.goto(link)
    player.expect_board()
    return player
