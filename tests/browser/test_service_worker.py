"""The service worker in a real browser. Its logic is in tests/js/push.test.js."""

import json
import re

from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.support.push_service import Browser

# Chromium has no push service to subscribe with here. All else is the page's own code.
_SUBSCRIBE_AS = """
  const subscription = { ...%s, unsubscribe() {} };
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.siteKey = applicationServerKey;
    return subscription;
  };
  PushManager.prototype.getSubscription = async () => (localStorage.siteKey ? subscription : null);
  Object.defineProperty(Notification, "permission", { value: "granted" });
  Notification.requestPermission = async () => "granted";
"""


def test_push_is_turned_on_and_off(visit):
    player = visit(service_workers="allow", is_fresh=True).as_guest()
    subscription = Browser("https://fcm.googleapis.com/fcm/send/never-posted-to").subscription
    player.page.add_init_script(_SUBSCRIBE_AS % json.dumps(subscription))
    player.page.goto("/inbox/settings/")
    player.press("Turn on in this browser")
    player.expect_text("#push-status", "They are on")
    player.page.reload()
    player.expect_text("#push-status", "They are on")
    assert len(player.page.evaluate("localStorage.siteKey")) == 87
    player.press("Turn off in this browser")
    player.expect_text("#push-status", "They are off")


def test_offline_the_site_says_so_in_the_reader_s_language_and_comes_back(scene):
    line = scene(service_workers="allow", is_fresh=True, locale="ru", **PHONE)
    page = line.blue.page
    page.goto("/")
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    with line.proxy.refusing():
        page.goto("/rules/")
        expect(page.locator("h1")).to_have_text("Нет связи")
        expect(page.locator(".masthead")).to_have_css("display", "flex")
    line.blue.press_on(page.locator("main a"))
    expect(page).to_have_title(re.compile("Правила"))
