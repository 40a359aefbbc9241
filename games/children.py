"""Child processes, for work that would hold the interpreter while people wait to move."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock, Thread
from typing import TypeVar

from pebble import ProcessExpired, ProcessPool

T = TypeVar("T")

FAILURES = (TimeoutError, ProcessExpired)
# Below the server, but not so far that other work on the machine could starve a child.
_NICENESS = 10
_pools: list[ProcessPool] = []


class Children:
    """A bounded pool that starts on first use, and replaces a child that dies or overruns."""

    def __init__(self, size: int, prepare: Callable[[], None] | None = None) -> None:
        """Each child calls `prepare` before its first job, however long that takes."""
        self._size, self._prepare = size, prepare
        self._pool: ProcessPool | None = None
        self._lock = Lock()

    def run(self, job: Callable[[], T], *, seconds: float) -> Future[T]:
        """`seconds` count from when a child takes the job. The future may raise `FAILURES`."""
        with self._lock:
            if self._pool is None or not self._pool.active:
                # Forking would copy the server's threads' locks and its database connections.
                context = multiprocessing.get_context("spawn")
                self._pool = ProcessPool(
                    self._size, initializer=_settle_in, initargs=[self._prepare], context=context
                )
                _pools.append(self._pool)
            future: Future[T] = self._pool.schedule(job, timeout=seconds)
            return future


def stop_all() -> None:
    for pool in _pools:
        pool.stop()  # type: ignore[no-untyped-call]
    for child in multiprocessing.active_children():
        child.kill()


def _settle_in(prepare: Callable[[], None] | None) -> None:
    os.nice(_NICENESS)
    Thread(target=_end_with_parent, daemon=True).start()
    if prepare:
        prepare()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
