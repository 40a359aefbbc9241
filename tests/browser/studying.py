"""What the tests of the study board share."""

from playwright.sync_api import expect


def open_board(player, query="size=9"):
    player.page.goto(f"/studies/new/?{query}")
    player.expect_board()
    return player


def expect_dots(player, count):
    expect(player.on_board(".dot:not(.ghost, .pending)")).to_have_count(count)


def try_moves(player, *points):
    for point in points:
        player.click(point)
        expect(player.dot(point)).to_be_attached()


def write_comment(player, text):
    player.page.locator("#edit-comment").click()
    player.page.fill("#comment", text)
    player.press("Done")


def expect_moves(player, *labels):
    expect(player.page.locator("#moves button")).to_have_text(list(labels))


def press_twice(player, name, pause_ms=150):
    """Two real clicks or taps on the pixels where the button was at first."""
    place = player.aim_at(name)
    first = player.press_at(place)
    player.page.wait_for_timeout(pause_ms)
    player.press_at(place, at=first + pause_ms / 1000)


def warns_on_closing(player):
    page, warnings = player.page, []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    with page.expect_event("close"):
        page.close(run_before_unload=True)
    return warnings == ["beforeunload"]
