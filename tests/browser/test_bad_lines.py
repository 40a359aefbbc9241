"""Broken lines, late scripts and second tabs."""

from playwright.sync_api import expect

from tests.browser.scene import OPENING
from tests.support import backstage, users
from tests.support.waiting import eventually


def wait_until_departures_are_noticed(server):
    """Someone leaves another game now, and the server notices departures in their order."""
    leaver = users.new_guest(server)
    game_id = leaver.start_game(users.new_guest(server))
    leaver.sit_at(game_id).close()
    eventually(lambda: server.backstage(backstage.pretend_gone_for, game_id, "blue", 0))


def test_a_move_made_as_the_line_breaks_arrives_after_reconnecting_or_reloading(scene):
    table = scene()
    blue = table.open(OPENING)
    with table.proxy.refusing():
        blue.expect_text("#connection", "No connection.")
        blue.click("aa")
        expect(blue.on_board(".dot.pending", "aa")).to_have_css("opacity", "0.45")
    expect(blue.dot("aa")).to_have_css("opacity", "1")
    table.red.wait_for(7)
    table.red.move("bb")

    blue.expect_turn()
    address = blue.page.url
    with table.proxy.refusing():
        blue.click("ii")
        expect(blue.on_board(".dot.pending", "ii")).to_be_attached()
        blue.page.goto("about:blank")
    assert table.stored_effects() == ["move"] * 2
    blue.page.goto(address)
    expect(blue.dot("ii")).to_be_attached()
    assert table.effects() == ["move"] * 3


def test_two_tabs_are_one_player(scene):
    table = scene()
    blue = table.open(OPENING)
    second = blue.in_another_tab()
    table.proxy.pause()
    blue.click("aa")
    second.click("bb")
    table.proxy.resume()
    for tab in (blue, second):
        tab.expect_text("#status", "Red to move")
        expect(tab.on_board(".dot:not(.ghost)")).to_have_count(7)
    assert table.effects() == ["move"]


def test_a_player_is_away_once_their_last_tab_closes_and_the_win_can_be_claimed(scene, server):
    table = scene()
    blue = table.open(OPENING)
    last_tab = table.red
    table.people[1].sit_at(table.game_id).close()
    wait_until_departures_are_noticed(server)
    assert not server.backstage(backstage.pretend_gone_for, table.game_id, "red", 0)
    expect(blue.page.locator("#seat-red .away")).to_be_hidden()

    last_tab.close()
    expect(blue.page.locator("#seat-red .away")).to_be_visible()
    eventually(lambda: server.backstage(backstage.pretend_gone_for, table.game_id, "red", 120_000))
    blue.press("Claim the win")
    blue.expect_end("Blue wins", "The opponent left the game")


def test_a_button_looks_disabled_until_its_script_has_come(visit):
    inviter, held = visit().as_guest(), []
    inviter.page.route("**/new-invitation.js", lambda route: held.append(route))
    inviter.page.goto("/invitations/new/", wait_until="commit")
    expect(inviter.button("15×15")).to_have_css("opacity", "0.45")
    expect(inviter.button("15×15")).to_have_css("pointer-events", "none")
    expect(inviter.button("Invite")).to_have_css("opacity", "1")
    # Only a call to the page lets Playwright hand over the request.
    eventually(lambda: inviter.page.title() and held)
    held.pop().continue_()
    inviter.press("15×15")
    expect(inviter.button("15×15")).to_have_attribute("aria-pressed", "true")
    expect(inviter.button("15×15")).to_have_css("opacity", "1")
