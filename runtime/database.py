"""Database threads of live play's own. In Channels' shared one, a slow query stalls all sockets."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

P = ParamSpec("P")
T = TypeVar("T")

UNAVAILABLE = (OperationalError, InterfaceError)

# SQLite has one writer at a time, and threads that wait for its lock sleep longer than they need.
_writers = ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, "live-write")
_readers = ThreadPoolExecutor(2, "live-read")


async def write(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs a job in a writer thread. It is run again after a lost connection."""
    return await _run(_writers, partial(job, *args, **kwargs))


async def read(job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _run(_readers, partial(job, *args, **kwargs))


async def run_in_own_thread(job: Callable[[], T]) -> T:
    """For slow work, which must not hold up a thread that moves wait for."""

    def then_disconnect() -> T:
        try:
            return job()
        finally:
            connection.close()

    return await asyncio.to_thread(then_disconnect)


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
    except UNAVAILABLE:
        was_stale = had_connection and not (connection.connection and connection.is_usable())
        connection.close()
        if not was_stale:
            raise
    return _with_reconnect(job)
