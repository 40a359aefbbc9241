import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg
from django.core.management import CommandError
from django.db import connection

_ADVISORY_LOCK_IDS = {"serving": 0x4B524F01, "migrating": 0x4B524F02}


@contextmanager
def database_lock(
    name: str, refusal: str = "", *, is_shared: bool = False, sqlite_file: Path | None = None
) -> Iterator[None]:
    """A lock among all processes that use the database. Given a refusal, it does not wait."""
    if connection.vendor == "postgresql" and not sqlite_file:
        function = f"pg_{'try_' if refusal else ''}advisory_lock{'_shared' * is_shared}"
        session = psycopg.connect(**connection.get_connection_params(), autocommit=True)
        with closing(session):
            row = session.execute(f"SELECT {function}(%s)", [_ADVISORY_LOCK_IDS[name]]).fetchone()
            if row == (False,):
                raise CommandError(refusal)
            yield
        return
    if not sqlite_file and connection.is_in_memory_db():  # type: ignore[attr-defined]
        # No other process can use it, and its name is no path.
        yield
        return
    path = Path(f"{sqlite_file or connection.settings_dict['NAME']}.{name}")
    mode = (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | (fcntl.LOCK_NB if refusal else 0)
    with ExitStack() as held:
        try:
            fcntl.flock(held.enter_context(path.open("a")), mode)
        except BlockingIOError:
            raise CommandError(refusal) from None
        except OSError as error:
            raise CommandError(f"Cannot use {path}: {error.strerror}.") from None
        yield
