from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.contexts import CHROMIUM_FLAGS, ContextPool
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
def contexts():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        flags = [*quiet, *CHROMIUM_FLAGS]
        yield ContextPool(
            playwright.chromium.launch(executable_path=installed_chromium(), args=flags)
        )


@pytest.fixture
def visit(contexts, server):
    """Opens a browser of its own for one person. Any error in a page's script fails the test.

    A test that changes the context itself, as `page.clock` does, must ask for a fresh one.
    """
    errors, cut_off = [], set()

    def note_failure(request):
        # A proxy that closes under a loading page leaves it with only some of its scripts.
        if request.resource_type == "script" and request.failure != "net::ERR_ABORTED":
            cut_off.add(request.frame.page)

    listeners = {
        "requestfailed": note_failure,
        "weberror": lambda error: error.page in cut_off or errors.append(error.error.stack),
        "console": lambda line: (
            "Security Policy" in line.text and errors.append((line.location, line.text))
        ),
    }

    def open_browser(url=server.url, is_fresh=False, **options):
        # Playwright's routes miss what a service worker fetches.
        defaults = {"locale": "en-GB", "service_workers": "block"}
        options = {"viewport": {"width": 1280, "height": 800}, **defaults, **options}
        source = contexts.fresh if is_fresh else contexts.reused
        context = opened.enter_context(source(base_url=url, **options))
        for event, listener in listeners.items():
            context.on(event, listener)
            opened.callback(context.remove_listener, event, listener)
        return Player(context.new_page(), server)

    with ExitStack() as opened:
        yield open_browser
    assert errors == []


@pytest.fixture
def table(visit):
    """A member as Blue and a guest as Red, at a new game's table."""

    def start(blue=None, red=None, **fields):
        blue, red = blue or visit().as_member(), red or visit().as_guest()
        game_id = blue.person.start_game(red.person, **{"size": "9x9", **fields})
        for player in (red, blue):
            player.open_table(game_id)
        blue.expect_turn()
        return blue, red

    return start


@pytest.fixture
def scene(server, visit):
    """Makes a `Scene`, with the options of a browser context."""
    with ExitStack() as scenes:
        yield lambda **options: scenes.enter_context(Scene(server, visit, **options))
