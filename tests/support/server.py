"""The real server, in a process of its own."""

import hashlib
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import django

from tests.support import services
from tests.support.waiting import eventually, free_port

ROOT = Path(__file__).parent.parent.parent
_DATABASE_FILE = "kropki.sqlite3"
NO_RATE_LIMITS = {
    f"KROPKI_RATE_{name}": "100000 per minute"
    for name in ("GUESTS", "SIGN_UPS", "MESSAGES", "EXPORTS", "INVITATIONS")
}

# The slowest imports that read no settings, so that each backstage need not repeat them.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        *("django.test", "django.contrib.admin", "django.db.migrations", "psycopg", "redis"),
        *("pydantic.main", "limits", "prometheus_client", "environ", "httpx", "pytest"),
        *("PIL.Image", "kropki.sgf.digest", "confusable_homoglyphs.confusables", "regex"),
    ]
)


class Server:
    may_log_errors = False
    tls = None
    ready_line = "Kropki is at"
    copies_migrated_database = True
    """Whether a first start on SQLite gets its tables from a copy, which halves its cost."""

    def __init__(self, folder, command=(sys.executable, ROOT / "manage.py"), **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"server-{self.port}.log"
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "kropki_site.settings",
            "KROPKI_DATA_DIR": str(folder / "data"),
            **environment,
        }
        self._folder, self._command = folder, command
        self._backstage = None

    def start(self):
        self.launch()
        self.wait_until_ready()

    def launch(self):
        database = Path(self.environment["KROPKI_DATA_DIR"], _DATABASE_FILE)
        is_new = not database.exists() and not self.environment.get("DATABASE_URL")
        if is_new and self.copies_migrated_database:
            database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.copyfile(_migrated(_empty_sqlite_file), database)
        self._starts = self._logged().count(self.ready_line)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self._command, "serve", "--port", str(self.port)],
                env=self.environment,
                cwd=self._folder,
                stdout=log,
                stderr=log,
            )

    def wait_until_ready(self):
        def is_ready():
            assert self.process.poll() is None, self._logged()
            return self._logged().count(self.ready_line) > self._starts

        eventually(is_ready, seconds=60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def manage(self, *arguments, **environment):
        command = [sys.executable, ROOT / "manage.py", *arguments]
        environment = self.environment | environment
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    def backstage(self, function, *args, **kwargs):
        """Calls a function in another process that has the server's database."""
        if self._backstage is None:
            self._backstage = ProcessPoolExecutor(1, _FORKS, _set_up, [self.environment])
        return self._backstage.submit(function, *args, **kwargs).result(timeout=60)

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


@contextmanager
def migrated_postgresql():
    """A throw-away PostgreSQL with the site's tables, at a fraction of the cost of migrating."""
    with services.postgresql() as database:
        restore = [services.postgresql_programs() / "pg_restore", "--exit-on-error", "--dbname"]
        subprocess.run([*restore, database.url, _migrated(_empty_postgresql_dump)], check=True)
        yield database


@cache
def _migrated(make):
    """The file that `make` writes, which is kept between runs until a migration changes."""
    migrations = sorted([*ROOT.glob("*/migrations/*.py"), *ROOT.glob("*/*/migrations/*.py")])
    sources = b"".join(path.read_bytes() for path in [ROOT / "requirements.txt", *migrations])
    kept = ROOT / ".database_cache" / f"{hashlib.sha256(sources).hexdigest()}{make.__name__}"
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
            make(Path(folder)).replace(kept)
    return kept


def _empty_sqlite_file(folder):
    _migrate(folder, "")
    return folder / "data" / _DATABASE_FILE


def _empty_postgresql_dump(folder):
    with services.postgresql() as database:
        _migrate(folder, database.url)
        dump = [services.postgresql_programs() / "pg_dump", "--format", "custom", "--file"]
        subprocess.run([*dump, folder / "dump", database.url], check=True)
    return folder / "dump"


def _migrate(folder, database_url):
    run = Server(folder, DATABASE_URL=database_url).manage("migrate")
    assert run.returncode == 0, run.stderr


def _set_up(environment):
    os.environ.clear()
    os.environ.update(environment)
    django.setup()
