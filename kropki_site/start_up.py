"""Takes this process's place among the workers, or says why the set-up cannot work."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from games import instants
from games.services import heartbeat

# The numbers of PostgreSQL's advisory locks.
_LOCKS = {"serving": 0x4B524F01, "migrating": 0x4B524F02}


@contextmanager
def place_among_workers() -> Iterator[None]:
    """Locks, and not rows, so that a process that is killed gives up its place at once."""
    with _lock("serving", is_shared=bool(settings.REDIS_URL), waits=False) as is_held:
        if not is_held:
            raise CommandError(
                "Another Kropki server is using this database. Several servers need Redis:"
                " set REDIS_URL for all of them."
            )
        migrate()
        if settings.REDIS_URL and heartbeat.others_have_another_key(instants.now()):
            raise CommandError(
                "Another server on this database has another secret key, so log-ins would work on"
                " only one. Give all of them the same KROPKI_SECRET_KEY."
            )
        yield


def migrate() -> None:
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
