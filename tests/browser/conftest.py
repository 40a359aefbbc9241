from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.contexts import CHROMIUM_FLAGS, TIMEOUT_MS, ContextPool
from tests.browser.player import Player
from tests.browser.scene import Scene
from tests.support.chromium import ADVICE, installed_chromium
from tests.support.patience import be_patient
from tests.support.server import NO_RATE_LIMITS, Server
from tests.support.smtp import SmtpServer

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="package")
def smtp():
    with SmtpServer() as smtp:
        yield smtp


@pytest.fixture(scope="package")
def server(tmp_path_factory, smtp):
    folder = tmp_path_factory.mktemp("server")
    with Server(folder, prepare=be_patient, EMAIL_URL=smtp.url, **NO_RATE_LIMITS) as server:
        yield server


@pytest.fixture(scope="package")
def contexts():
    """It ends with this folder, since Django's ORM will not run beside Playwright's event loop."""
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        flags = [*quiet, *CHROMIUM_FLAGS]
        program = installed_chromium()
        try:
            browser = playwright.chromium.launch(executable_path=program, args=flags)
        except Error:
            if program:
                raise
            # Playwright's own could not be downloaded, or lacks the system's libraries.
            pytest.skip(ADVICE)
        yield ContextPool(browser)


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
