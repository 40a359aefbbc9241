"""The real server, in a process of its own."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import django
import httpx
import psutil

from tests.support import forks, services
from tests.support.waiting import TIMEOUT_SECONDS, eventually, free_port

ROOT = Path(__file__).parent.parent.parent
DATABASE_FILE = "kropki.sqlite3"
NO_RATE_LIMITS = {
    f"KROPKI_RATE_{name}": "100000 per minute"
    for name in ("GUESTS", "SIGN_UPS", "MESSAGES", "EXPORTS", "INVITATIONS")
}
METRICS = {"KROPKI_METRICS_TOKEN": "sezam"}


class Server:
    may_log_errors = False
    tls = None
    ready_line = "Kropki is at"
    copies_migrated_database = True
    """Whether a first start on SQLite gets its tables from a copy, which halves its cost."""

    def __init__(
        self, folder, command=(sys.executable, ROOT / "manage.py"), prepare=None, **environment
    ):
        """`prepare` is called in the server's process before it starts, with Django set up."""
        # A fork starts in half the time. Benchmarks measure memory, which a fork would share.
        self.is_forked = command[0] == sys.executable and "PYTEST_CURRENT_TEST" in os.environ
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"server-{self.port}.log"
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "kropki_site.settings",
            "KROPKI_DATA_DIR": str(folder / "data"),
            **environment,
        }
        self._folder, self._command, self._prepare = folder, command, prepare
        self._backstage = None

    def start(self):
        self.launch()
        self.wait_until_ready()

    def launch(self):
        database = Path(self.environment["KROPKI_DATA_DIR"], DATABASE_FILE)
        is_new = not database.exists() and not self.environment.get("DATABASE_URL")
        if is_new and self.copies_migrated_database:
            database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.copyfile(migrated_sqlite_file(), database)
        self._starts = self._logged().count(self.ready_line)
        command = [*self._command, "serve", "--port", str(self.port)]
        if self.is_forked:
            if self.copies_migrated_database:
                _copy_static_files(database.parent)
            self.process = forks.Fork(
                command, self.environment, self._folder, self.log, self.log, self._prepare
            )
            return
        assert not self._prepare
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self._folder, stdout=log, stderr=log
            )

    def wait_until_ready(self):
        def is_ready():
            assert self.process.poll() is None, self._logged()
            return self._logged().count(self.ready_line) > self._starts

        try:
            eventually(is_ready)
        except BaseException:
            self.kill()
            raise

    def kill(self):
        self.process.kill()
        self.process.wait()

    def manage(self, *arguments, **environment):
        command = [sys.executable, ROOT / "manage.py", *arguments]
        return forks.run(command, self.environment | environment, 5 * TIMEOUT_SECONDS)

    def metric(self, name):
        """One value of /metrics, from a server that was started with `METRICS`."""
        headers = {"Authorization": f"Bearer {METRICS['KROPKI_METRICS_TOKEN']}"}
        options = {"verify": False, "trust_env": False, "timeout": TIMEOUT_SECONDS}
        text = httpx.get(f"{self.url}/metrics", headers=headers, **options).text
        return float(text.partition(f"\n{name} ")[2].split()[0])

    def children(self):
        """The processes of its pools."""
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "spawn_main" in _command_line(child)]

    @contextmanager
    def frozen_children(self):
        with ExitStack() as stack:
            for child in self.children():
                stack.enter_context(services.frozen(child))
            yield

    def backstage(self, function, *args, **kwargs):
        """Calls a function in another process that has the server's database."""
        if self._backstage is None:
            self._backstage = ProcessPoolExecutor(
                1, forks.context, forks.set_up_django, [self.environment]
            )
        return self._backstage.submit(function, *args, **kwargs).result(timeout=5 * TIMEOUT_SECONDS)

    def leave_backstage(self):
        if self._backstage:
            self._backstage.shutdown()

    def _logged(self):
        return self.log.read_text() if self.log.exists() else ""

    def __enter__(self):
        if not hasattr(self, "process"):
            self.launch()
        self.wait_until_ready()
        return self

    def __exit__(self, *error):
        self.leave_backstage()
        self.kill()
        assert self.may_log_errors or " ERROR " not in self._logged(), self._logged()


def migrated_sqlite_file():
    return _migrated(_empty_sqlite_file)


def migrated_postgresql():
    """A throw-away PostgreSQL with the site's tables, at a fraction of the cost of migrating."""
    version = (services.postgresql_programs() / "postgres").stat().st_mtime
    return services.postgresql(copy_of=_migrated(_empty_postgresql_cluster, version))


@contextmanager
def services_for(database):
    """A server's variables for "sqlite", "postgresql" or "postgresql-and-redis"."""
    with ExitStack() as running:
        environment = {}
        if "redis" in database:
            environment["REDIS_URL"] = running.enter_context(services.redis()).url
        if "postgresql" in database:
            environment["DATABASE_URL"] = running.enter_context(migrated_postgresql()).url
        yield environment


def made_once(path, make):
    """Of all the processes that want the path, one calls `make(folder)`, and the others wait.

    `make` returns the file or folder that is to become the path.
    """
    path.parent.mkdir(exist_ok=True)
    with path.with_name(f"{path.name}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                make(Path(folder)).replace(path)
    return path


def migration_files():
    return sorted([*ROOT.glob("*/migrations/*.py"), *ROOT.glob("*/*/migrations/*.py")])


@cache
def _migrated(make, version=None):
    """What `make` writes, which is kept between runs until a migration changes."""
    sources = b"".join(
        path.read_bytes() for path in [ROOT / "requirements.txt", *migration_files()]
    )
    digest = hashlib.sha256(sources + f"{django.__version__} {version}".encode()).hexdigest()
    return made_once(ROOT / ".database_cache" / f"{digest}{make.__name__}", make)


def _copy_static_files(data_dir):
    """Compressing them would add a second to the start of each server."""
    from django.conf import settings

    from kropki_site.static_files import _collect

    if not (data_dir / "static").exists():
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        version = Path(settings.STATIC_URL).name
        cached = ROOT / ".database_cache" / f"static-{version}"
        made_once(cached, lambda folder: _collect(folder / version))
        shutil.copytree(cached, data_dir / "static" / version)


def _empty_sqlite_file(folder):
    _migrate(folder, "")
    return folder / "data" / DATABASE_FILE


def _empty_postgresql_cluster(folder):
    with services.postgresql() as database:
        _migrate(folder, database.url)
        database.stop()
        return shutil.copytree(database.folder, folder / "cluster")


def _migrate(folder, database_url):
    # Not in a fork, which ends without closing SQLite, and so leaves the tables in its log.
    environment = Server(folder, DATABASE_URL=database_url).environment
    command = [sys.executable, ROOT / "manage.py", "migrate", "--verbosity", "0"]
    subprocess.run(command, env=environment, check=True)


def _command_line(process):
    try:
        return " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return ""
