import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.support import backstage
from tests.support.proxy import Proxy
from tests.support.waiting import eventually

_SET_HIDDEN = """(isHidden) => {
  Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def proxy(server):
    with Proxy(server, delay=0.1) as proxy:
        yield proxy


def ask_for(player, setting):
    player.in_lobby().page.locator(f"[value={setting}]").click()


def wait_for(player, setting):
    ask_for(player, setting)
    player.expect_text("h1", "Looking for an opponent")
    # The heading comes before the scripts, which a dropped connection would lose for good.
    player.page.wait_for_load_state()


def test_a_wait_pauses_while_the_line_is_down_and_then_goes_on(server, visit, proxy):
    player, other = visit(proxy.url).as_guest(), visit().as_guest().in_lobby()
    wait_for(player, "territory-30")
    promise = player.page.get_by_text("The game will start here by itself.")
    proxy.pause()
    proxy.drop_connections()
    expect(promise).to_be_hidden()
    expect(player.page.get_by_text("Your wait is paused")).to_be_visible()

    def has_lapsed():
        server.backstage(backstage.pretend_wait_unseen_for, player.nick, 20_000)
        return "waiting:" not in other.page.locator("[value=territory-30]").inner_text()

    eventually(has_lapsed)
    proxy.resume()
    expect(promise).to_be_visible()
    ask_for(other, "territory-30")
    player.expect_text(".seats", other.nick)


def test_a_waiting_page_shows_the_setting_that_another_tab_chose(visit):
    player, other = visit().as_guest(), visit().as_guest()
    wait_for(player, "territory-15")
    second = player.in_another_tab()
    wait_for(second, "territory-20")
    second.page.close()
    player.expect_text("main .terms", "20×20")
    ask_for(other, "territory-20")
    player.expect_text("main h1", "20×20")


def test_a_player_is_taken_from_the_computer_s_table_to_the_game(visit):
    player, other = visit(**PHONE).as_guest(), visit().as_guest()
    wait_for(player, "territory-15")
    game = player.person.post("/computer/", colour="blue").headers["location"]
    player.open_table(game.split("/")[2])
    player.expect_text("#place", "Looking for an opponent")
    ask_for(other, "territory-15")
    player.expect_text(".seats", other.nick)
    expect(player.page.locator("#place")).to_be_hidden()

    # Having been to the table, they are free to leave it.
    player.page.goto("/rules/")
    player.page.get_by_role("link", name="Go to the table").tap()
    player.expect_text(".seats", other.nick)


def test_a_hidden_tab_takes_no_seat_and_the_opponent_s_wait_goes_on(server, visit):
    absent, present = visit().as_guest(), visit().as_guest()
    wait_for(absent, "territory-20")
    absent.page.goto("/rules/")
    absent.page.evaluate(_SET_HIDDEN, True)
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
    present.button("Stop waiting").dblclick()
    expect(present.page.locator("#place")).to_be_hidden()
    assert present.page.evaluate("window.isSamePage")
