import pytest
from playwright.sync_api import expect

from games.models import Seek
from tests.browser.player import PHONE
from tests.support import backstage, users
from tests.support.proxy import Proxy
from tests.support.tournaments import finish_game
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def _empty_queue(server):
    """A wait outlives its page for a while, and could be paired with the next test's."""
    server.backstage(_end_every_wait)


def _end_every_wait():
    Seek.objects.all().delete()


def ask_for(player, setting):
    player.in_lobby().press_on(player.page.locator(f"button[value={setting}]"))


def wait_for(player, setting):
    ask_for(player, setting)
    player.expect_text("h1", "Looking for an opponent")
    # The heading comes before the scripts, which a dropped connection would lose for good.
    player.page.wait_for_load_state()


def test_a_wait_goes_on_after_the_line_was_down_and_ends_in_a_rated_game(server, visit):
    other = users.new_member(server)
    with Proxy(server) as proxy:
        player = visit(proxy.url, **PHONE).as_member()
        wait_for(player, "territory-30")
        # As from another tab.
        player.person.post("/pairing/", setting="territory-15")
        player.expect_text("[data-setting=territory-15] [aria-pressed=true]", "15×15")
        player.page.wait_for_load_state()

        def has_lapsed():
            server.backstage(backstage.pretend_wait_unseen_for, player.nick, 20_000)
            return not is_listed()

        def is_listed():
            return "Waiting:" in other.http.get("/").text

        promise = player.page.get_by_text("The game will start here by itself.")
        with proxy.refusing():
            expect(player.page.get_by_text("Your search is paused")).to_be_visible()
            expect(promise).to_be_hidden()
            eventually(has_lapsed)
        expect(promise).to_be_visible()
        eventually(is_listed)

        others_page = other.connect("/ws/lobby/")
        other.post("/pairing/", setting="territory-15")
        player.expect_text("#stakes", "+162 for a win")
        finish_game(player.page.url.split("/")[-2], player.person, other)
        others_page.close()
        player.expect_text("#status", "1662 (+162")
        expect(player.page.locator(".verdict")).to_be_in_viewport()
        player.close_tab()


def test_a_hidden_tab_takes_no_seat_and_the_opponent_s_wait_goes_on(server, visit):
    absent, present = visit().as_guest(), visit().as_guest()
    wait_for(absent, "territory-20")
    absent.page.goto("/rules/")
    absent.set_hidden(True)
    ask_for(present, "territory-20")
    present.expect_text(".seats", absent.nick)
    absent.expect_text("#place", "Your game has begun.")
    colour = "blue" if absent.nick in present.page.inner_text("#seat-blue") else "red"
    game_id = present.page.url.split("/")[-2]
    eventually(lambda: server.backstage(backstage.pretend_gone_for, game_id, colour, 6000))
    present.expect_text("#countdown", "If your opponent does not come, the game is aborted in 0:")
    eventually(lambda: server.backstage(backstage.pretend_gone_for, game_id, colour, 30_000))
    present.expect_text("#place", "Your opponent did not come.")
    absent.expect_text("#place", "You missed a game")

    # Stopping leaves the page as it is.
    present.page.evaluate("window.isSamePage = true")
    present.press("Stop waiting")
    expect(present.page.locator("#place")).to_be_hidden()
    assert present.page.evaluate("window.isSamePage")
