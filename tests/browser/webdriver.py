"""WebKit and Firefox under Selenium. Playwright drives only its own builds of them."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.support.wait import WebDriverWait

from kropki.notation import read_point
from tests.support.waiting import TIMEOUT_SECONDS

_FIREFOX_PREFERENCES = {
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "intl.accept_languages": "en",
}
_PLACE_ON_SCREEN = """
  const board = document.querySelector("#board");
  board.scrollIntoView({ block: "nearest" });
  const { x, y } = new DOMPoint(...arguments).matrixTransform(board.getScreenCTM());
  return [Math.round(x), Math.round(y)];
"""


@contextmanager
def webkit(folder):
    advice = "sudo apt-get install webkit2gtk-driver xvfb"
    program, xvfb = _program(["WebKitWebDriver"], advice), _program(["Xvfb"], advice)
    options = webdriver.WebKitGTKOptions()
    with _display(xvfb) as display:
        screen = {"DISPLAY": display, "GDK_BACKEND": "x11", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        parts = webdriver.WebKitGTK, webdriver.WebKitGTKService, program, options
        with _browser(*parts, folder, screen) as browser:
            yield browser


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program(
        ["firefox-esr", "firefox"], "sudo apt-get install firefox-esr"
    )
    program = _program(["geckodriver"], "Mozilla, conda-forge and Homebrew each have a build")
    options.add_argument("-headless")
    for name, value in _FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    parts = webdriver.Firefox, webdriver.FirefoxService, program, options
    with _browser(*parts, folder, {}) as browser:
        yield browser


def _program(names, advice):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"needs {names[0]}: {advice}")


@contextmanager
def _display(xvfb):
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f":{int(process.stdout.readline())}"
        finally:
            process.terminate()


@contextmanager
def _browser(driver_class, service_class, program, options, folder, environment):
    """Given a driver's path, Selenium neither downloads nor reports anything."""
    folder.mkdir()
    environment = {**os.environ, "HOME": str(folder), "LC_ALL": "C.UTF-8", **environment}
    with socket.socket() as dead_end, (folder / "browser.log").open("w") as output:
        # All but the site is sent to a proxy that never listens.
        dead_end.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*dead_end.getsockname())
        options.proxy = Proxy({"httpProxy": address, "sslProxy": address, "noProxy": ["127.0.0.1"]})
        service = service_class(program, log_output=output, env=environment)
        with driver_class(options=options, service=service) as driver:
            driver.set_window_size(1280, 1000)
            yield Browser(driver)


class Browser:
    """A person's window. Every step waits for what it needs, through changes of page."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, condition, what):
        wait = WebDriverWait(self.driver, TIMEOUT_SECONDS, 0.1, [WebDriverException])
        return wait.until(lambda _: condition(), f"waited for {what}")

    def find(self, selector, text=""):
        """The first element that matches and holds the text, once its page has loaded."""
        script = """
          const [selector, text] = arguments;
          if (document.readyState !== "complete") return null;
          return [...document.querySelectorAll(selector)].find((each) =>
            each.textContent.includes(text) && each.getClientRects().length);
        """
        return self.until(
            lambda: self.driver.execute_script(script, selector, text), f"{selector} {text}"
        )

    def press(self, label):
        self.find("main :is(a, button):not([aria-disabled=true], :disabled)", label).click()

    def type(self, name, text):
        field = self.find(f"main [name={name}]")
        field.clear()
        field.send_keys(text)

    def choose(self, **options):
        for name, value in options.items():
            self.find(f"main label:has([name={name}][value={value}])").click()

    def pick(self, point):
        actions = ActionBuilder(self.driver, duration=0)
        place = self.driver.execute_script(_PLACE_ON_SCREEN, *read_point(point))
        actions.pointer_action.move_to_location(*place).click()
        actions.perform()
