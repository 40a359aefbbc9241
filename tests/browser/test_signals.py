"""Sounds and notifications, where phones differ from Chromium on a desktop."""

from tests.support.waiting import eventually

# As on iOS, where only `resume` ends an interruption.
_INTERRUPTIBLE = """
  window.heard = 0;
  window.isInterrupted = false;
  OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => heard++;
  window.AudioContext = class extends AudioContext {
    get state() { return isInterrupted ? "interrupted" : "running"; }
    resume() { isInterrupted = false; }
  };
"""
# As on Android, where only a service worker may show one. The worker itself is the real one.
_ONLY_BY_WORKER = """
  window.shown = [];
  window.Notification = class {
    static permission = "granted";
    constructor() { throw new TypeError("Illegal constructor"); }
  };
  ServiceWorkerRegistration.prototype.showNotification = async function (text, { renotify }) {
    if (!this.active) throw new TypeError("No active registration");
    shown.push([text, renotify]);
  };
  document.hasFocus = () => false;
"""


def test_sound_resumes_after_a_screen_lock(scene):
    table = scene()
    table.blue.page.add_init_script(_INTERRUPTIBLE)
    blue = table.open("cc")
    blue.page.locator("h1").click()
    blue.page.evaluate("isInterrupted = true")
    blue.page.locator("h1").click()
    table.red.move("dd")
    blue.expect_turn()
    assert blue.page.evaluate("heard") > 0


def test_each_notification_is_shown_from_the_first(scene):
    table = scene(service_workers="allow", is_fresh=True)
    table.blue.page.add_init_script(_ONLY_BY_WORKER)
    blue = table.open("cc")

    def calls():
        return [alerts for text, alerts in blue.page.evaluate("shown") if text == "Your turn"]

    table.red.move("dd")
    assert eventually(calls) == [True]
    blue.move("ee")
    table.red.wait_for(3)
    table.red.move("ff")
    eventually(lambda: calls() == [True, True])
