from playwright.sync_api import expect

from tests.browser.studying import expect_dots, open_board, try_moves

CAPTURE = "Bcb,Wcc,Bbc,Wgg,Bdc,Wgh,Bcd.cbdccdbccb"


def test_a_person_takes_over_the_position_that_was_shown(visit):
    red = open_board(visit().as_member(), f"size=9x10&line={CAPTURE},Wee")
    blue, watcher = visit().as_guest(), visit()
    red.press("Previous move")
    red.unfold("Play from here")
    red.press("With a person")
    red.expect_text(".starting-position", "Red to move")
    red.press("Invite")
    blue.accept(red.page.locator("#link").input_value())
    red.move("aa")
    watcher.page.goto(red.page.url)
    for player in (red, blue, watcher):
        expect_dots(player, 8)
        expect(player.on_board(".realm.blue")).to_have_count(1)
        player.expect_score(1, 0)
    try_moves(watcher, "ii")
    watcher.press("First position")
    expect_dots(watcher, 7)
