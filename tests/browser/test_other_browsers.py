"""A whole game in each of the two engines that the other tests never meet."""

import pytest

from tests.browser.error_recorder import errors_in, prepare
from tests.browser.webdriver import firefox, webkit
from tests.support.clients import fresh_nick
from tests.support.server import Server

pytestmark = [
    pytest.mark.slow,
    # Selenium's own class for WebKit calls it.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning"),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("recording"), prepare=prepare) as server:
        yield server


def invite(guest, server):
    guest.driver.get(server.url)
    guest.press("Pick a nick first")
    guest.type("nick", fresh_nick("Łucja"))
    guest.press("Enter as a guest")
    guest.find(".account .nick", "Łucja")
    guest.press("New game")
    guest.type("size", "9x9")
    guest.choose(colour="blue", clock="none")
    guest.press("Invite")
    return guest.find("#link").get_property("value")


def move(player, other, *points):
    """Picks the points, of which the last is the new dot."""
    player.find("#status h2", "Your turn")
    for point in points:
        player.pick(point)
    for each in (player, other):
        each.find(f"#board .dot:not(.ghost, .pending)[data-point={points[-1]}]")


@pytest.mark.parametrize("start_browser", [webkit, firefox])
def test_two_guests_play_a_whole_game_and_replay_it(server, tmp_path, start_browser):
    with start_browser(tmp_path / "blue") as blue, start_browser(tmp_path / "red") as red:
        red.driver.get(invite(blue, server))
        red.press("Accept as a guest")
        for own, reply in [("cb", "cc"), ("bc", "ia"), ("dc", "ii")]:
            move(blue, red, own)
            move(red, blue, reply)
        move(blue, red, "cc", "cd")
        for player in (blue, red):
            player.find("#board .realm.blue")
            player.find("#seat-blue .captured", "1")

        red.press("Propose a count")
        red.press("Send the offer")
        blue.find("#prompt", "Red proposes a count")
        blue.press("Accept")
        for player in (blue, red):
            player.find("#status h2", "Blue wins by 1 dot")
            player.find("#status", "Counted by agreement")

        red.driver.get(f"{red.driver.current_url}?move=6")
        red.find(".move-number", "6/7")
        red.pick("ee")
        red.find("#moves .variation", "7 5·5")
        assert errors_in(blue.driver) + errors_in(red.driver) == []
