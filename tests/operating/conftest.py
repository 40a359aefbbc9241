from types import SimpleNamespace

import pytest

from tests.support import services
from tests.support.server import NO_RATE_LIMITS, Server, migrated_postgresql, services_for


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
        # A test of the chat's limit must not be able to outlast it.
        settings["KROPKI_RATE_CHAT"] = "10 per hour"
        one, other = Server(folder, **settings), Server(folder, **settings)
        one.launch()
        other.launch()
        with one, other:
            yield SimpleNamespace(one=one, other=other, database=database, redis=redis)


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def either_database(request):
    """The variables for a server of the test's own."""
    with services_for(request.param) as variables:
        yield variables
