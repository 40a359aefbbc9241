"""Admits this process as a worker, or says why the set-up cannot work."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from kropki_site.database_lock import database_lock
from kropki_site.upgrades.runner import upgrade
from notifications import push
from realtime import workers
from runtime import timestamps

_TWO_HEARTBEATS_MS = 2500
_NEEDS_REDIS = (
    "Another Kropki server is using this database. Several servers need Redis:"
    " set REDIS_URL for all of them."
)
_INCOMPATIBLE_WORKER = (
    "Another server on this database has another secret key, or no Redis."
    " Give all of them the same KROPKI_SECRET_KEY and REDIS_URL."
)
_NEEDS_UTF8 = """\
The database's encoding is {encoding}, but nicks, chat and moves need UTF8. Nothing was changed.
Copy it to a new database with these commands, and put the new name in DATABASE_URL:
  createdb --maintenance-db $DATABASE_URL --encoding UTF8 --locale C --template template0 {name}
  pg_dump --encoding UTF8 --format custom --dbname $DATABASE_URL |
    pg_restore --no-owner --single-transaction --dbname $NEW_DATABASE_URL"""


@contextmanager
def join_workers() -> Iterator[None]:
    """Checks and migrates the database, and counts this process as a worker inside the block."""
    # A lock and not a row, so that a process that is killed gives up its place at once.
    with database_lock("serving", _NEEDS_REDIS, is_shared=bool(settings.REDIS_URL)):
        prepare_database()
        push.site_key()
        # A restart of PostgreSQL drops the locks of the servers that go on running.
        may_be_shared = settings.REDIS_URL or connection.vendor == "postgresql"
        if may_be_shared and _incompatible_worker_is_running():
            raise CommandError(_INCOMPATIBLE_WORKER if settings.REDIS_URL else _NEEDS_REDIS)
        yield


def prepare_database() -> None:
    _check_encoding()
    upgrade()


def without_servers(sqlite_file: Path | None = None) -> AbstractContextManager[None]:
    """Keeps servers off the site's database, or off another, and refuses if one is on it."""
    refusal = "A server is using this database. Stop it first."
    return database_lock("serving", refusal, sqlite_file=sqlite_file)


def record_site_url(listening_at: str) -> None:
    """Leaves the site's address for commands that print links, since they know no port."""
    # A full disk must not stop the start.
    with suppress(OSError):
        settings.SITE_URL_FILE.write_text(next(iter(settings.CSRF_TRUSTED_ORIGINS), listening_at))


def _check_encoding() -> None:
    """The locale needs no check: case and accents are folded in Python, into columns of keys."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        [encoding] = cursor.fetchone()
    if encoding != "UTF8":
        name = f"{connection.settings_dict['NAME']}_utf8"
        raise CommandError(_NEEDS_UTF8.format(encoding=encoding, name=name))


def _incompatible_worker_is_running() -> bool:
    """Waits for its next heartbeat, since the last may be from a process that has just ended."""
    before = workers.last_incompatible_heartbeat()
    while timestamps.now_ms() - before < _TWO_HEARTBEATS_MS:
        time.sleep(0.2)
        if workers.last_incompatible_heartbeat() > before:
            return True
    return False
