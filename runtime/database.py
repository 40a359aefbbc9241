"""Database threads of live play's own. In Channels' shared one, a slow query stalls all sockets."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from threading import Thread
from typing import Any, ParamSpec, TypeVar
from weakref import WeakSet

from django.db import InterfaceError, InternalError, OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

P = ParamSpec("P")
T = TypeVar("T")

UNAVAILABLE = (OperationalError, InterfaceError)

# A lock that a vanished worker holds must neither be waited for nor kept for long.
_POSTGRESQL_TIMEOUTS = """
    SET lock_timeout = '3s'; SET statement_timeout = '30s';
    SET idle_in_transaction_session_timeout = '15s';
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3
"""

_IS_SQLITE = connection.vendor == "sqlite"
# SQLite has one writer at a time, and threads that wait for its lock sleep longer than they need.
_writers = ThreadPoolExecutor(1 if _IS_SQLITE else 4, "live-write")
_readers = ThreadPoolExecutor(2, "live-read")
_ordinary_writes = asyncio.Semaphore(1 if _IS_SQLITE else 2)
_with_timeouts: WeakSet[Any] = WeakSet()


def enable_timeouts() -> None:
    """Limits waits on every connection from now on. Migrations and commands run without."""
    if not _IS_SQLITE:
        connection_created.connect(_set_timeouts)


def _set_timeouts(connection: BaseDatabaseWrapper, **signal: object) -> None:
    # The signal comes each time that a connection is taken from the pool.
    if connection.connection not in _with_timeouts:
        with connection.cursor() as cursor:
            cursor.execute(_POSTGRESQL_TIMEOUTS)
        _with_timeouts.add(connection.connection)


async def write_urgently(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For commands and the heartbeat, which then wait behind one other write at most."""
    return await _run(_writers, partial(job, *args, **kwargs))


async def write(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs a job in a writer thread. It is run again after a lost connection."""
    async with _ordinary_writes:
        return await write_urgently(job, *args, **kwargs)


async def read(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run(_readers, partial(job, *args, **kwargs))


async def run_in_own_thread(job: Callable[[], T]) -> T:
    """For slow work, which must not hold up a thread that moves wait for. An exit cuts it off."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            with closing(connection):
                result = job()
            outcome.set_result(result)
        except Exception as error:
            outcome.set_exception(error)

    # Python would wait at exit for a pool's thread, and so for a mail server that hangs.
    Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


async def _run(threads: ThreadPoolExecutor, job: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(threads, _with_reconnect, job)


def _with_reconnect(job: Callable[[], T]) -> T:
    """Each thread keeps its connection, so it may find that the database has restarted since."""
    had_connection = connection.connection is not None
    if not had_connection and (pool := getattr(connection, "pool", None)):
        # The pool's idle connections may be stale too, and it would wait longer after trying each.
        pool.check()
    try:
        return job()
    except (*UNAVAILABLE, InternalError) as error:
        is_lost = not (connection.connection and connection.is_usable())
        # PostgreSQL ends an idle transaction's connection with an InternalError.
        if not is_lost and isinstance(error, InternalError):
            raise
        connection.close()
        if not (had_connection and is_lost):
            raise OperationalError(*error.args) from error.__cause__
    return _with_reconnect(job)
