from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.player import Player
from tests.browser.scene import Scene
from tests.support.chromium import installed_chromium
from tests.support.server import NO_RATE_LIMITS, Server
from tests.support.smtp import SmtpServer

expect.set_options(timeout=10_000)


@pytest.fixture(scope="session")
def smtp():
    with SmtpServer() as smtp:
        yield smtp


@pytest.fixture(scope="session")
def server(tmp_path_factory, smtp):
    folder = tmp_path_factory.mktemp("server")
    with Server(folder, EMAIL_URL=smtp.url, **NO_RATE_LIMITS) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=installed_chromium(), args=quiet)


@pytest.fixture
def visit(browser, server):
    """Opens a browser of its own for one person. Any error in a page's script fails the test."""
    contexts, errors = [], []

    def open_browser(url=server.url, **options):
        defaults = {"viewport": {"width": 1280, "height": 800}, "locale": "en-GB"}
        context = browser.new_context(base_url=url, **defaults | options)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        context.on(
            "console",
            lambda line: (
                "Security Policy" in line.text and errors.append((line.location, line.text))
            ),
        )
        contexts.append(context)
        return Player(context.new_page())

    yield open_browser
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def table(visit):
    """A member as Blue and a guest as Red, at a new game's table."""

    def start(blue=None, red=None, **fields):
        blue, red = blue or visit().as_member(), red or visit().as_guest()
        red.accept(blue.invite(**{"size": "9x9", "colour": "blue", **fields}))
        blue.expect_turn()
        return blue, red

    return start


@pytest.fixture
def scene(server, visit):
    """Makes a `Scene`, with the options of a browser context."""
    with ExitStack() as scenes:
        yield lambda **options: scenes.enter_context(Scene(server, visit, **options))
