from types import SimpleNamespace

import pytest

from tests.support import services
from tests.support.server import NO_RATE_LIMITS, Server, migrated_postgresql


@pytest.fixture(scope="module")
def site_database():
    with migrated_postgresql() as database:
        yield database


@pytest.fixture(scope="module")
def site(tmp_path_factory, site_database):
    """Two workers that start at the same moment."""
    folder, database = tmp_path_factory.mktemp("site"), site_database
    with services.redis() as redis:
        settings = {"DATABASE_URL": database.url, "REDIS_URL": redis.url, **NO_RATE_LIMITS}
        one, other = Server(folder, **settings), Server(folder, **settings)
        one.launch()
        other.launch()
        with one, other:
            yield SimpleNamespace(one=one, other=other, database=database, redis=redis)
