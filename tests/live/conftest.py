from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.support import services, users
from tests.support.server import NO_RATE_LIMITS, Server, migrated_postgresql


@pytest.fixture(scope="session", params=["sqlite", "postgresql-and-redis"])
def server(request, tmp_path_factory):
    with ExitStack() as stack:
        environment = dict(NO_RATE_LIMITS)
        if request.param != "sqlite":
            environment["DATABASE_URL"] = stack.enter_context(migrated_postgresql()).url
            environment["REDIS_URL"] = stack.enter_context(services.redis()).url
        yield stack.enter_context(Server(tmp_path_factory.mktemp("server"), **environment))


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
