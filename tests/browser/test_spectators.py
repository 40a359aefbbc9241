"""A spectator's own variations, during a game."""

from playwright.sync_api import expect

from tests.browser.studying import expect_dots, try_moves


def watch(visit, table):
    watcher = visit()
    watcher.open_table(table.game_id)
    return watcher


def test_a_variation_is_private_and_one_press_returns_to_the_game(scene, visit):
    table = scene()
    blue = table.open("cb cc bc gg dc gh")
    watcher = watch(visit, table)
    watcher.expect_text("#status", "try a variation")
    watcher.click("cc")
    try_moves(watcher, "cd", "ee")
    watcher.expect_score(1, 0)
    assert table.effects() == []

    blue.move("aa")
    watcher.expect_text("#prompt", "Moves in the game since: 1")
    expect(watcher.dot("aa")).to_have_count(0)
    watcher.press("Previous move")
    try_moves(watcher, "ff")
    expect(watcher.dot("ee")).to_have_count(0)

    watcher.press("Return to the game")
    expect(watcher.dot("aa")).to_be_attached()
    expect_dots(watcher, 7)
    watcher.expect_score(0, 0)
    expect(watcher.page.locator("#status")).to_have_text("Red to move")


def test_a_variation_can_begin_at_an_earlier_move_and_outlast_the_game(scene, visit):
    table = scene()
    table.open("cb cc bc gg", variant="old-standard")
    watcher = watch(visit, table)
    watcher.press("Previous move")
    watcher.click("cc")
    watcher.expect_text("#refusal", "already has a dot")
    try_moves(watcher, "hh")
    expect(watcher.on_board(".dot.red", "hh")).to_be_attached()
    table.red.do("resign")
    watcher.expect_text("#prompt", "The game has ended.")
    try_moves(watcher, "gg")
    watcher.press("Return to the game")
    watcher.expect_end("Blue wins", "Resignation")
    expect_dots(watcher, 4)
