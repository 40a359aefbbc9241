"""A game by correspondence, and the inbox, as a player meets them."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from kropki.clock import TimeControl
from tests.browser.player import PHONE
from tests.browser.scene import AS_IF_PAGES_OPENED_AT_ONCE
from tests.browser.studying import press_twice, try_moves
from tests.support import users
from tests.support.waiting import eventually

CORRESPONDENCE = TimeControl.correspondence(3)


def unread_in(person):
    return person.http.get("/inbox/").text.count("is-unread")


def confirm_move(player, point):
    player.expect_turn()
    player.click(point)
    player.press("Confirm")
    expect(player.dot(point)).to_be_attached()


def test_from_an_invitation_that_is_left_to_a_round_of_moves(visit, server):
    blue, red = visit(**PHONE).as_member().in_lobby(), users.new_guest(server)
    blue.follow("New correspondence game")
    expect(blue.page.locator("[name=minutes]")).to_be_hidden()
    blue.fill(days="2", size="9x9", colour="blue")
    blue.press("Invite")
    blue.expect_text("main", "You can close this page")
    link = urlsplit(blue.page.url).path
    blue.in_lobby()
    later = blue.person.start_game(users.new_guest(server), clock="days", days=7, size="9x9")

    assert link in red.http.get("/").text
    reds_table = red.sit_at(red.post(link).headers["location"].split("/")[2])
    blue.expect_text("[data-section=mine]", "Waiting for you: 2")
    expect(blue.page.locator("#unread-count")).to_have_text("4")

    blue.follow("Your turn")
    blue.expect_text("#seat-blue .clock", "1 d 23 h")
    confirm_move(blue, "ee")
    # A page reads its own notifications, and this one must not be left before it has.
    eventually(lambda: unread_in(blue.person) == 2)
    blue.follow("Next game")
    expect(blue.page).to_have_url(re.compile(later))
    confirm_move(blue, "cc")
    eventually(lambda: unread_in(blue.person) == 0)
    blue.follow("Next game")
    expect(blue.page.locator("main h2").first).to_have_text("Waiting for your opponent")

    blue.fill(days="4")
    blue.page.add_init_script(AS_IF_PAGES_OPENED_AT_ONCE)
    place = blue.aim_at("Start the vacation")
    first = blue.press_at(place)
    blue.expect_text("#vacation", "paused until")
    blue.page.wait_for_load_state()
    blue.press_at(place, at=first + 0.15)
    blue.expect_text("#vacation", "paused until")

    blue.page.goto("/inbox/")
    reds_table.wait_for(2)
    reds_table.move("aa")
    blue.expect_text(".is-unread", "It is your turn")
    reds_table.close()


def test_a_saved_line_answers_and_a_note_is_kept_when_a_link_is_followed(scene):
    table = scene()
    blue = table.open("cb cc bc gg dc", control=CORRESPONDENCE)
    blue.press("Try a line")
    try_moves(blue, "gh")
    blue.click("cc")
    try_moves(blue, "cd", "aa", "ii")
    assert table.effects() == []
    press_twice(blue, "Save the line")
    expect(blue.page.locator("#lines .side")).to_have_text(["7·8", "3·4×", "1·1", "9·9"])

    table.red.wait_for(5)
    table.red.move("gh")
    blue.expect_score(1, 0)
    expect(blue.page.locator("#lines .side")).to_have_text(["1·1", "9·9"])
    blue.press("Remove")
    expect(blue.page.locator("#lines li")).to_have_count(0)

    address, dialogs = blue.page.url, []
    blue.page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.accept()))
    blue.page.fill("#notes", "\nLadder")
    blue.follow("Next game")
    blue.page.wait_for_url("**/games/mine/")
    blue.page.goto(address)
    expect(blue.page.locator("#notes")).to_have_value("\nLadder")
    assert dialogs == []
