"""On PostgreSQL each migration is a transaction. In a longer one, every old row would be kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.apps.registry import Apps
from django.db import Error, connection

from kropki_site.upgrades.progress import Progress

OWN_STEPS = 2

# An operator may have set limits for the role or the database, which suit only a working site.
_SETTINGS = {
    "statement_timeout": "0",
    "lock_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
    "work_mem": "32MB",
    # Compiling takes longer than it saves on a statement that mostly writes.
    "jit": "off",
}


@contextmanager
def upgrading(progress: Progress, final_models: Callable[[], Apps]) -> Iterator[None]:
    """Surrounds the migrations."""
    _execute("; ".join(f"SET {name} = '{value}'" for name, value in _SETTINGS.items()))
    try:
        # A database that has just been restored has none.
        with progress.step("gathering statistics"):
            _analyze()
        yield
        with progress.step("gathering statistics of the new columns"):
            _analyze()
    finally:
        # The connection goes back to the pool, unless it was lost.
        with suppress(Error):
            _execute("; ".join(f"RESET {name}" for name in _SETTINGS))


def _analyze() -> None:
    """Not an empty table, which the planner would go on taking for empty while it fills."""
    for table in map(connection.ops.quote_name, connection.introspection.django_table_names(True)):
        if _execute(f"SELECT FROM {table} LIMIT 1"):
            _execute(f"ANALYZE {table}")


def _execute(sql: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return int(cursor.rowcount)
