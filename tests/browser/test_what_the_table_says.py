"""What the table says is so, and what the player must know is in view."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.scene import offer
from tests.support import backstage, staging

OPENING = "cb cc bc gg dc gh"
SIDEWAYS = PHONE | {"viewport": {"width": 640, "height": 360}}
_IS_IN_VIEW = """(text) => [...document.querySelectorAll("body *")].some((element) => {
  if (element.childElementCount || !element.textContent.includes(text)) return false;
  const { x, y, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + 2, y + height / 2));
})"""
_NUMBERS_IN_VIEW = """() => {
  const board = document.querySelector("#board").getBoundingClientRect();
  return [...document.querySelectorAll("#board .coordinates text")]
    .map((number) => [number.textContent, number.getBoundingClientRect()])
    .filter(([, { left, right, top, bottom, height }]) => height > 8 &&
      left >= board.left && right <= board.right && top >= board.top && bottom <= board.bottom)
    .map(([text, { x, y, width, height }]) => [text, x + width / 2, y + height / 2]);
}"""


def expect_in_view(player, text):
    player.page.wait_for_function(_IS_IN_VIEW, arg=text, timeout=10_000)


def test_stop_says_that_it_loses_at_once(scene):
    blue = scene().open("cc aa gg ai", variant="no-territory", instant_win=2)
    blue.press("STOP")
    blue.expect_text("#prompt", "You lose the game at once.")
    expect(blue.page.locator("#prompt")).not_to_contain_text("four minutes")
    blue.press("Yes, STOP")
    blue.expect_end("Red wins by 2 dots", "Instant win")


def test_the_cost_of_stop_counts_the_prisoner_that_goes_free(scene):
    blue = scene().open(f"{OPENING} cd gi", variant="no-territory")
    blue.expect_score(1, 0)
    blue.press("STOP")
    blue.expect_text("#prompt", "It costs you 5 dots.")
    blue.press("Yes, STOP")
    blue.expect_score(0, 4)


def test_after_a_count_the_seats_show_the_score_that_decided_it(scene):
    blue = scene().open(f"{OPENING} cd ff aa fh ab eg fg ia", offer("red", "count"))
    blue.expect_score(0, 0)
    blue.press("Accept")
    blue.expect_end("Draw", "Counted by agreement")
    blue.expect_score(1, 1)
    blue.press("Previous move")
    blue.expect_score(0, 0)


def test_a_restart_gives_back_time_only_where_there_is_a_clock(scene, server):
    table = scene()
    for terms, news in (({"control": None}, "The game goes on."), ({}, "The time was given back.")):
        blue = table.open(OPENING, **terms)
        server.backstage(staging.make_up_for_downtime, table.game_id)
        blue.expect_text("#status", f"The server was down. {news}")


def test_no_win_is_promised_before_both_have_moved(scene, server):
    table = scene()
    blue = table.open("cc")
    server.backstage(staging.mark_absent, table.game_id, "red")
    expect(blue.page.locator("#seat-red .away")).to_be_visible()
    blue.expect_text("#countdown", "Without a reply, the game is aborted in")
    expect(blue.button("Claim the win")).to_be_hidden()


def test_the_table_says_that_the_opponent_was_banned(scene, server):
    table = scene()
    blue = table.open(OPENING)
    server.backstage(backstage.ban, table.people[1].nick)
    blue.expect_end("Blue wins", "banned")


def test_on_a_phone_a_chat_line_shows_until_the_chat_is_seen(scene):
    table = scene(**PHONE)
    blue = table.open(OPENING)
    table.red.ask("chat", text="Good luck")
    expect_in_view(blue, "Good luck")
    blue.page.locator("#unread").tap()
    expect(blue.page.locator("#chat .lines")).to_be_in_viewport(ratio=1)
    expect(blue.page.locator("#unread")).to_be_hidden()


def test_on_a_phone_a_rematch_offer_shows_wherever_the_page_is(scene):
    table = scene(**PHONE)
    blue = table.open(OPENING)
    table.red.do("resign")
    blue.expect_end("Blue wins", "Resignation")
    blue.page.locator("#chat input").scroll_into_view_if_needed()
    table.people[1].post(f"/games/{table.game_id}/rematch/")
    expect_in_view(blue, "offers a rematch")


def test_an_offer_shows_while_a_ring_is_drawn(scene):
    table = scene(**PHONE)
    blue = table.open(OPENING)
    blue.tap("cb", "dc")
    table.red.do("offer", kind="draw")
    expect_in_view(blue, "Red offers a draw")
    blue.expect_text("#prompt", "Drawing a ring")


def test_a_zoomed_board_keeps_its_coordinates(scene):
    blue = scene(**PHONE).open("tp", width=39, height=32)
    for _ in range(3):
        blue.press("Zoom in")
    x, y = blue.place_of("tp")
    numbers = blue.page.evaluate(_NUMBERS_IN_VIEW)
    assert [text for text, left, _ in numbers if left == pytest.approx(x, abs=2)] == ["20"]
    assert [text for text, _, top in numbers if top == pytest.approx(y, abs=2)] == ["16"]


def test_a_phone_held_sideways_shows_what_a_move_needs(scene):
    table = scene(**SIDEWAYS)
    blue = table.open("sp up", width=39, height=32)
    blue.page.wait_for_timeout(650)
    blue.tap("tp")
    for part in (blue.page.locator("#board"), *map(blue.button, ("Zoom in", "Confirm"))):
        expect(part).to_be_in_viewport(ratio=1)

    blue.button("Resign").evaluate("button => button.scrollIntoView()")
    resign = blue.aim_at("Resign")
    blue.press_at(resign)
    expect(blue.button("Yes, resign")).to_be_in_viewport(ratio=1)
    assert blue.button("Yes, resign").bounding_box()["y"] > resign[1]
