from types import SimpleNamespace

import pytest

from tests.support import users
from tests.support.patience import be_patient
from tests.support.server import METRICS, NO_RATE_LIMITS, Server, services_for


@pytest.fixture(
    scope="package",
    params=["sqlite", pytest.param("postgresql-and-redis", marks=pytest.mark.slow)],
)
def server(request, tmp_path_factory):
    # A test of the chat's limit must not be able to outlast it.
    settings = {"KROPKI_RATE_CHAT": "10 per hour", **NO_RATE_LIMITS, **METRICS}
    # One child, so that freezing it stops all thinking on a machine of any size.
    settings["KROPKI_COMPUTER_PROCESSES"] = "1"
    folder = tmp_path_factory.mktemp("server")
    with (
        services_for(request.param) as services,
        Server(folder, prepare=be_patient, **services, **settings) as server,
    ):
        yield server


@pytest.fixture
def people(server):
    return SimpleNamespace(blue=users.new_member(server), red=users.new_guest(server))


@pytest.fixture
def table(people):
    """Starts a game through the forms, and gives its id and both players' sockets."""
    sockets = []

    def start(**fields):
        game_id = people.blue.start_game(people.red, **{"size": "9x9", **fields})
        sockets.extend([people.blue.sit_at(game_id), people.red.sit_at(game_id)])
        return game_id, *sockets[-2:]

    yield start
    for socket in sockets:
        socket.close()
