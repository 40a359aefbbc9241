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
_PREPARE_TIMEOUT_SECONDS = 30 * 60
# Forking would copy the server's threads' locks and its database connections.
_context = multiprocessing.get_context("spawn")
_pools: list[ThreadPoolExecutor] = []


class ProcessFailed(Exception):
    """A child process died, or was killed for taking too long."""


class ProcessPool:
    """A bounded pool whose children start on first use, and are replaced when they fail."""

    def __init__(self, size: int, prepare: Callable[[], None] | None = None) -> None:
        """Each child calls `prepare` before its first job."""
        self._prepare = prepare
        self._supervisors = ThreadPoolExecutor(size, "process-pool")
        self._thread_local = threading.local()
        _pools.append(self._supervisors)

    def run(self, job: Callable[[], T], *, seconds: float) -> Future[T]:
        """`seconds` count from when a child takes the job. The future may raise `ProcessFailed`."""
        return self._supervisors.submit(self._run_in_child, job, seconds)

    def _run_in_child(self, job: Callable[[], T], seconds: float) -> T:
        child: _Child | None = getattr(self._thread_local, "child", None)
        if child is None or not child.process.is_alive():
            child = self._thread_local.child = _Child()
            if self._prepare:
                child.call(self._prepare, _PREPARE_TIMEOUT_SECONDS)
        return child.call(job, seconds)


def stop_all() -> None:
    for pool in _pools:
        pool.shutdown(wait=False, cancel_futures=True)
    for child in multiprocessing.active_children():
        child.kill()


class _Child:
    def __init__(self) -> None:
        self._pipe, child_pipe = _context.Pipe()
        self.process = _context.Process(target=_serve, args=[child_pipe], daemon=True)
        self.process.start()
        child_pipe.close()

    def call(self, job: Callable[[], T], seconds: float) -> T:
        watchdog = threading.Timer(seconds, self.process.kill)
        watchdog.start()
        try:
            self._pipe.send(job)
            return cast(T, self._pipe.recv())
        except (EOFError, OSError):
            self.process.kill()
            self.process.join()
            raise ProcessFailed(f"exit status {self.process.exitcode}") from None
        finally:
            watchdog.cancel()


def _serve(pipe: Connection) -> None:
    """A job that raises ends the child, with its traceback in the server's log."""
    os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    while True:
        try:
            job = pipe.recv()
        except EOFError:
            return
        pipe.send(job())


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
