import shutil
from contextlib import ExitStack, contextmanager

import pytest

from tests.support import backstage, services
from tests.support.server import DATABASE_FILE, Server, made_once
from tests.upgrade import release

DATABASES = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]


@contextmanager
def released_site(folder, database, version=1):
    with ExitStack() as running:
        environment = {"KROPKI_SECRET_KEY": release.SECRET_KEY}
        if database == "postgresql":
            environment["DATABASE_URL"] = running.enter_context(services.postgresql()).url
        site = Server(folder, **environment)
        running.callback(site.leave_backstage)
        site.backstage(release.restore, version)
        yield site


def _upgrade_sqlite_file(folder):
    with released_site(folder, "sqlite") as site:
        site.backstage(release.migrate)
        # Closing it empties its log into the file.
        site.backstage(backstage.reconnect)
    return folder / "data" / DATABASE_FILE


@pytest.fixture(scope="package", params=DATABASES)
def upgraded(request, tmp_path_factory):
    """The release's database after today's migrations. Reach it with `backstage`.

    It is not served, since a server would delete what has grown old since the release.
    """
    folder = tmp_path_factory.mktemp("upgraded")
    if request.param == "postgresql":
        with released_site(folder, request.param) as site:
            site.backstage(release.migrate)
            yield site
        return
    # Migrated once in a run. Each worker of xdist has its own folder inside the run's.
    run_folder = folder.parents[hasattr(request.config, "workerinput")]
    (folder / "data").mkdir()
    shutil.copy(made_once(run_folder / DATABASE_FILE, _upgrade_sqlite_file), folder / "data")
    site = Server(folder, KROPKI_SECRET_KEY=release.SECRET_KEY)
    yield site
    site.leave_backstage()
