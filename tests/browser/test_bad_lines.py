"""Slow lines, silent lines, wrong clocks and second tabs."""

import time

from playwright.sync_api import expect

from kropki import Options
from kropki.clock import TimeControl
from tests.browser.player import play
from tests.support import backstage, users
from tests.support.proxy import Proxy
from tests.support.waiting import eventually

PING_INTERVAL_MS, WARNING_DELAY_MS = 5000, 2000
FIVE_MINUTES_FAST = "const realNow = Date.now; Date.now = () => realNow() + 300000;"
_SHOWS_AT_MOST = """seconds => new Promise((resolve) => setInterval(() => {
  const [minutes, rest] = document.querySelector("#seat-red .clock").textContent.split(":");
  if (60 * minutes + Number(rest) <= seconds) resolve(Number(rest));
}, 10))"""


def seat(server, blue, red, control=None, variant="old-standard"):
    game_id = server.backstage(
        backstage.start, blue.nick, red.nick, Options(variant, 9, 9), control
    )
    for player in (blue, red):
        player.open_table(game_id)
    return game_id


def wait_until_departures_are_noticed(server):
    """Someone leaves another game now, and the server notices departures in their order."""
    leaver = users.new_guest(server)
    game_id = leaver.start_game(users.new_guest(server))
    leaver.sit_at(game_id).close()
    eventually(lambda: server.backstage(backstage.pretend_gone_for, game_id, "blue", 0))


def test_a_move_stands_with_a_wrong_clock_on_a_slow_line(server, visit):
    with Proxy(server, delay=0.4) as proxy:
        blue, red = visit().as_guest(), visit(proxy.url)
        red.page.add_init_script(FIVE_MINUTES_FAST)
        game_id = seat(server, blue, red.as_guest(), TimeControl(6000, increment=60_000))
        expect(red.page.locator("#seat-red .clock")).to_have_text("0:06.0")
        blue.move("aa")
        deadline = server.backstage(backstage.stored, game_id)[0]["deadline"] / 1000

        shown = red.page.evaluate(_SHOWS_AT_MOST, 1.5)
        truly_left = deadline - time.time()
        red.click("bb")
        expect(red.on_board(".dot.pending", "bb")).to_be_attached()
        assert blue.dot("bb").count() == 0, "the dot is shown before the server has it"
        assert abs(shown - truly_left) < 0.35
        expect(blue.dot("bb")).to_be_attached()
        blue.expect_turn()


def test_a_game_that_both_left_shows_a_loss_on_time_and_no_negative_clock(server, visit):
    blue, red, watcher = visit().as_guest(), visit().as_guest(), visit()
    game_id = seat(server, blue, red, TimeControl(3000))
    blue.page.close()
    red.page.close()
    watcher.page.goto(f"/games/{game_id}/")
    for position, (colour, move) in enumerate([("blue", "aa"), ("red", "bb"), ("blue", "cc")]):
        server.backstage(backstage.move, game_id, colour, position, move)
    faces = set()

    def has_ended():
        faces.add(watcher.page.locator("#seat-red .clock").inner_text())
        return "wins" in watcher.page.locator("#status").inner_text()

    eventually(has_ended)
    watcher.expect_end("Blue wins", "Time ran out")
    assert min(faces) == "0:00.0"


def test_a_silent_line_is_noticed_and_the_table_catches_up(server, visit):
    with Proxy(server) as proxy:
        blue, red = visit().as_guest(), visit(proxy.url, is_fresh=True).as_guest()
        red.page.clock.install()
        game_id = seat(server, blue, red, TimeControl(180_000, increment=15_000))
        play(blue, red, "cb cc bc gg dc gh")

        proxy.pause()
        blue.move("cd")
        red.page.clock.run_for(PING_INTERVAL_MS + WARNING_DELAY_MS)
        expect(red.page.locator("#connection")).to_be_visible()
        red.expect_score(0, 0)
        proxy.resume()
        red.expect_score(1, 0)
        expect(red.on_board(".realm")).to_have_count(1)
        expect(red.page.locator("#connection")).to_be_hidden()
        stopped_clock = blue.page.locator("#seat-blue .clock").inner_text()
        expect(red.page.locator("#seat-blue .clock")).to_have_text(stopped_clock)

        proxy.pause()
        red.click("ii")
        red.page.clock.run_for(PING_INTERVAL_MS + 500)
        proxy.resume()
        expect(red.dot("ii")).to_be_attached()
        expect(red.page.locator("#refusal")).to_be_hidden()
        assert server.backstage(backstage.stored, game_id)[0]["moves"] == 8


def test_a_move_made_as_the_line_breaks_arrives_after_reconnecting_or_reloading(server, visit):
    with Proxy(server) as proxy:
        blue, red = visit(proxy.url).as_guest(), visit().as_guest()
        seat(server, blue, red)
        for own, reply, reloads in (("aa", "bb", False), ("cc", "dd", True)):
            blue.expect_turn()
            proxy.pause()
            blue.click(own)
            expect(blue.on_board(".dot.pending", own)).to_be_attached()
            address = blue.page.url
            if reloads:
                blue.page.goto("about:blank")
            proxy.drop_connections()
            proxy.resume()
            if reloads:
                assert red.dot(own).count() == 0
                blue.page.goto(address)
            red.move(reply)
            expect(blue.dot(reply)).to_be_attached()
        expect(blue.on_board(".dot:not(.ghost)")).to_have_count(4)


def test_a_button_looks_disabled_until_its_script_has_come(visit):
    inviter, held = visit(is_fresh=True).as_guest(), []
    inviter.page.route("**/new-invitation.js", lambda route: held.append(route))
    inviter.page.goto("/invitations/new/", wait_until="commit")
    expect(inviter.button("15×15")).to_have_css("opacity", "0.45")
    expect(inviter.button("15×15")).to_have_css("pointer-events", "none")
    expect(inviter.button("Invite")).to_have_css("opacity", "1")
    held.pop().continue_()
    inviter.press("15×15")
    expect(inviter.button("15×15")).to_have_attribute("aria-pressed", "true")
    expect(inviter.button("15×15")).to_have_css("opacity", "1")


def test_two_tabs_are_one_player(server, visit):
    with Proxy(server) as proxy:
        blue, red = visit(proxy.url).as_guest(), visit().as_guest()
        seat(server, blue, red)
        second = blue.in_another_tab()

        red.press("Offer a draw")
        red.press("Send the offer")
        second.expect_text("#prompt", "Red offers a draw")
        blue.press("Decline")
        expect(second.page.locator("#prompt")).to_be_hidden()

        proxy.pause()
        blue.click("aa")
        second.click("bb")
        proxy.resume()
        red.expect_turn()
        for tab in (blue, second, red):
            expect(tab.on_board(".dot:not(.ghost)")).to_have_count(1)

        third = blue.in_another_tab()
        third.expect_text("#status", "Red to move")
        third.page.close()
        wait_until_departures_are_noticed(server)
        red.press("Offer a draw")
        red.press("Send the offer")
        expect(red.button("Withdraw")).to_be_visible()
        assert red.page.locator("#seat-blue .away").is_hidden()
        second.press("Accept")
        for tab in (blue, second):
            tab.expect_end("Draw", "Draw by agreement")
            expect(tab.page.locator("#prompt")).to_be_hidden()


def test_a_player_whose_last_tab_closes_is_shown_as_away(table):
    blue, red = table()
    expect(red.page.locator("#seat-blue .away")).to_be_hidden()
    blue.page.close()
    expect(red.page.locator("#seat-blue .away")).to_be_visible()
