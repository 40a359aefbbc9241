from types import SimpleNamespace

import pytest

from tests.support import services
from tests.support.server import NO_RATE_LIMITS, Server


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Two workers that start at the same moment, on a database that nobody has migrated."""
    folder = tmp_path_factory.mktemp("site")
    with services.postgresql() as database, services.redis() as redis:
        settings = {"DATABASE_URL": database.url, "REDIS_URL": redis.url, **NO_RATE_LIMITS}
        one, other = Server(folder, **settings), Server(folder, **settings)
        one.launch()
        other.launch()
        with one, other:
            yield SimpleNamespace(one=one, other=other, database=database, redis=redis)
