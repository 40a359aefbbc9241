"""What a table offers besides moves."""

from playwright.sync_api import expect

from tests.browser.scene import OPENING
from tests.support import backstage, staging

# Web Audio and the service worker are the real ones. As on Android, only a worker may notify.
_LISTEN = """
  window.heard = [];
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) {
    heard.push(this.frequency.value);
    start.call(this, at);
  };
  window.notified = [];
  window.Notification = class {
    static permission = "granted";
    constructor() { throw new TypeError("Illegal constructor"); }
  };
  ServiceWorkerRegistration.prototype.showNotification = async function (text) {
    if (!this.active) throw new TypeError("No active registration");
    notified.push(text);
  };
  document.hasFocus = () => false;
"""


def test_a_takeback_a_rematch_and_an_abort(scene):
    table = scene()
    blue = table.open(f"{OPENING} cd.cbdccdbccb")
    blue.expect_score(1, 0)
    blue.press("Take back")
    blue.press("Send the request")
    table.red.wait_for(8)
    table.red.do("accept", offer=8)
    blue.expect_score(0, 0)
    expect(blue.on_board(":is(.realm, .dead)")).to_have_count(0)

    blue.press("Resign")
    blue.press("Yes, resign")
    blue.press("Rematch")
    blue.expect_text("main", "Waiting for an answer")
    table.people[1].post(f"/games/{table.game_id}/rematch/")
    blue.expect_text("#seat-red", blue.nick)
    blue.press("Abort")
    blue.expect_end("Aborted", "Aborted, with no result")


def test_the_table_tells_of_the_opponent_s_ban_and_of_one_s_own(scene, server):
    table = scene()
    blue = table.open(OPENING)
    server.backstage(backstage.ban, table.people[1].nick)
    blue.expect_end("Blue wins", "banned")
    server.backstage(backstage.ban, blue.nick)
    blue.expect_text("body > .flash", "This account is banned.")


def test_a_turn_and_an_invitation_are_heard_and_the_first_turn_is_notified(scene):
    table = scene(service_workers="allow", is_fresh=True)
    table.blue.page.add_init_script(_LISTEN)
    blue, red = table.open("aa bb cc"), table.people[1]
    blue.page.locator("h1").click()
    table.red.wait_for(3)
    table.red.move("dd")
    expect(blue.page).to_have_title(f"● Your turn · {blue.nick} – {red.nick} · Kropki")
    blue.page.wait_for_function("() => notified.includes('Your turn') && heard.includes(330)")
    link = red.invite(audience="player", opponent=blue.nick)
    blue.page.wait_for_function("() => heard.includes(784)")
    red.post(f"{link}cancel/")


def test_preferences_change_the_table(scene):
    table = scene()
    table.blue.choose(theme="dark", coordinates="off", confirmation="always", closing="all")
    blue = table.open(OPENING)
    expect(blue.on_board(".coordinates")).to_be_hidden()
    expect(blue.page.locator("html")).to_have_css("color-scheme", "dark")
    blue.click("cd")
    blue.press("Confirm")
    blue.expect_score(1, 0)


def test_a_finished_game_shows_the_clocks_as_it_ended(scene, server):
    table = scene()
    blue = table.open(OPENING, ("red", {"type": "stop"}), variant="no-territory")
    server.backstage(staging.move_after, table.game_id, "blue", "aa", 60_000)
    server.backstage(staging.move_after, table.game_id, "blue", "ab", 90_000)
    server.backstage(staging.run_out_of_time, table.game_id)
    blue.page.reload()
    expect(blue.page.locator("#seat-blue .clock")).to_have_text("0:00.0")
    blue.press("Previous move")
    expect(blue.page.locator("#seat-blue .clock")).to_have_text("3:00")

    table.open(OPENING)
    server.backstage(staging.run_out_of_time, table.game_id)
    blue.page.reload()
    blue.expect_end("Red wins", "Time ran out")
    expect(blue.page.locator("#seat-blue .clock")).to_have_text("0:00.0")
