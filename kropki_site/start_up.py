"""Takes this process's place among the workers, or says why the set-up cannot work."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from games.live import workers
from runtime import timestamps

# The numbers of PostgreSQL's advisory locks.
_LOCKS = {"serving": 0x4B524F01, "migrating": 0x4B524F02}
_TWO_BEATS = 2500
_NEEDS_REDIS = (
    "Another Kropki server is using this database. Several servers need Redis:"
    " set REDIS_URL for all of them."
)
_UNLIKE_THE_OTHERS = (
    "Another server on this database has another secret key, or no Redis."
    " Give all of them the same KROPKI_SECRET_KEY and REDIS_URL."
)


@contextmanager
def place_among_workers() -> Iterator[None]:
    """Locks, and not rows, so that a process that is killed gives up its place at once."""
    with _lock("serving", is_shared=bool(settings.REDIS_URL), waits=False) as is_held:
        if not is_held:
            raise CommandError(_NEEDS_REDIS)
        _migrate()
        # A restart of PostgreSQL drops the locks of the servers that go on running.
        if (settings.REDIS_URL or connection.vendor == "postgresql") and _misfits_are_running():
            raise CommandError(_UNLIKE_THE_OTHERS if settings.REDIS_URL else _NEEDS_REDIS)
        yield


def _misfits_are_running() -> bool:
    """Waits for their next beat, because the last one may be from a process that has just ended."""
    before = workers.last_incompatible_heartbeat()
    while timestamps.now_ms() - before < _TWO_BEATS:
        time.sleep(0.2)
        if workers.last_incompatible_heartbeat() > before:
            return True
    return False


def _migrate() -> None:
    with _lock("migrating", is_shared=False, waits=True):
        call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def _lock(name: str, *, is_shared: bool, waits: bool) -> Iterator[bool]:
    with ExitStack() as held:
        if connection.vendor == "postgresql":
            session = psycopg.connect(**connection.get_connection_params(), autocommit=True)
            held.callback(session.close)
            function = f"pg_{'' if waits else 'try_'}advisory_lock{'_shared' * is_shared}"
            row = session.execute(f"SELECT {function}(%s)", [_LOCKS[name]]).fetchone()
            yield waits or row == (True,)
        else:
            path = Path(f"{connection.settings_dict['NAME']}.{name}")
            yield _flock(held.enter_context(path.open("a")).fileno(), is_shared, waits)


def _flock(file: int, is_shared: bool, waits: bool) -> bool:
    try:
        fcntl.flock(
            file, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | (0 if waits else fcntl.LOCK_NB)
        )
    except BlockingIOError:
        return False
    return True
