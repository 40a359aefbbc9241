"""Child processes, for work that would hold the interpreter while people wait to move.

Each child has a pipe of its own. In the usual pools they share one queue, which a child that is
killed or frozen at the wrong moment blocks for all.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import TypeVar, cast

T = TypeVar("T")

# Below the server, but not so far that other work on the machine could starve a child.
_NICENESS = 10
_SECONDS_TO_PREPARE = 30 * 60
# Forking would copy the server's threads' locks and its database connections.
_context = multiprocessing.get_context("spawn")
_pools: list[ThreadPoolExecutor] = []


class ChildFailed(Exception):
    """It died, or was killed for taking too long."""


class Children:
    """A bounded pool whose children start on first use, and are replaced when they fail."""

    def __init__(self, size: int, prepare: Callable[[], None] | None = None) -> None:
        """Each child calls `prepare` before its first job."""
        self._prepare = prepare
        self._minders = ThreadPoolExecutor(size, "children")
        self._own = threading.local()
        _pools.append(self._minders)

    def run(self, job: Callable[[], T], *, seconds: float) -> Future[T]:
        """`seconds` count from when a child takes the job. The future may raise `ChildFailed`."""
        return self._minders.submit(self._in_own_child, job, seconds)

    def _in_own_child(self, job: Callable[[], T], seconds: float) -> T:
        child: _Child | None = getattr(self._own, "child", None)
        if child is None or not child.process.is_alive():
            child = self._own.child = _Child()
            if self._prepare:
                child.do(self._prepare, _SECONDS_TO_PREPARE)
        return child.do(job, seconds)


def stop_all() -> None:
    for pool in _pools:
        pool.shutdown(wait=False, cancel_futures=True)
    for child in multiprocessing.active_children():
        child.kill()


class _Child:
    def __init__(self) -> None:
        self._pipe, far_end = _context.Pipe()
        self.process = _context.Process(target=_serve, args=[far_end], daemon=True)
        self.process.start()
        far_end.close()

    def do(self, job: Callable[[], T], seconds: float) -> T:
        watchdog = threading.Timer(seconds, self.process.kill)
        watchdog.start()
        try:
            self._pipe.send(job)
            return cast(T, self._pipe.recv())
        except (EOFError, OSError):
            self.process.kill()
            self.process.join()
            raise ChildFailed(f"exit status {self.process.exitcode}") from None
        finally:
            watchdog.cancel()


def _serve(pipe: Connection) -> None:
    """A job that raises ends the child, with its traceback in the server's log."""
    os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    while True:
        try:
            job = pipe.recv()
        except EOFError:
            return
        pipe.send(job())


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
