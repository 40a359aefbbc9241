"""A real server that has lost Numba, as by a move to a Python that has none."""

import sys

from accounts.models import User
from games.lobby import computer_games
from kropki import Colour, Options
from kropki.computer import installation
from tests.support import backstage, services
from tests.support.clients import Person
from tests.support.server import Server
from tests.support.waiting import TIMEOUT_SECONDS


def lose_numba():
    sys.modules["numba"] = None
    installation.is_installed.cache_clear()


def start_game(nick):
    player = User.objects.get(nick=nick)
    return computer_games.start(player, Options(), None, colour=Colour.BLUE, level=1).pk


def test_the_terminal_and_the_socket_say_so_and_no_search_is_started(tmp_path):
    with Server(tmp_path, prepare=lose_numba) as server:
        assert "runs without its computer" in server.log.read_text()
        player = Person.guest(server)
        game_id = server.backstage(start_game, player.nick)
        server.backstage(backstage.move, game_id, "blue", 0, "cc")
        seat = player.sit_at(game_id)
        seat.wait_for(1)
        assert seat.table["computer_missing"]
        assert seat.ask("offer", kind="draw", position=1)["reason"] == "no-computer"
        # The computer's seat answers this after it has seen that it is to move.
        seat.do("offer", kind="takeback", position=1)
        seat.next("event", kind="takeback")
        assert seat.ask("move", position=seat.position, move="dd")["reason"] == "no-computer"
        assert server.children() == []


def test_a_worker_that_would_only_think_refuses_to_start(tmp_path):
    with services.redis() as redis:
        server = Server(tmp_path, prepare=lose_numba, KROPKI_ROLE="computer", REDIS_URL=redis.url)
        server.launch()
        try:
            assert server.process.wait(TIMEOUT_SECONDS) == 1
        finally:
            server.kill()
    assert "needs Numba and ONNX Runtime" in server.log.read_text()
