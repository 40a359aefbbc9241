"""Child processes, for work that would hold the interpreter while people wait to move.

Each child has a pipe of its own. In the usual pools they share one queue, which a child that is
killed or frozen at the wrong moment blocks for all.
"""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar, cast

from runtime import child_process, page_slots
from runtime.bulkhead import Bulkhead

T = TypeVar("T")

IDLE_SECONDS = 60
_PREPARE_TIMEOUT_SECONDS = 30 * 60
# Forking would copy the server's threads' locks and its database connections.
_context = multiprocessing.get_context("spawn")
_pools: list[ThreadPoolExecutor] = []


class ProcessFailed(Exception):
    """A child process died, or was killed for taking too long."""


class ProcessPool:
    """A bounded pool whose children start on first use, and are replaced when they fail."""

    def __init__(
        self,
        size: int,
        prepare: Callable[[], bool | None] | None = None,
        *,
        name: str,
        stays_warm: bool = False,
    ) -> None:
        """Each child calls `prepare` before its first job.

        If that returns true, it has left on disk what it took much memory to make, and a new child
        takes over.

        Unless the pool `stays_warm`, a child that has had no job for a minute frees its memory.
        """
        self.bulkhead = Bulkhead(name, slots=size)
        self._prepare, self._stays_warm = prepare, stays_warm
        self._supervisors = ThreadPoolExecutor(size, name)
        self._idle: list[_Child] = []
        self._lock = threading.Lock()
        _pools.append(self._supervisors)

    def call(self, job: Callable[[], T], *, seconds: float) -> T:
        """Returns a job's result. Raises `ProcessFailed`, and in a view `Overloaded`.

        `seconds` count from when a child takes the job.
        """
        with page_slots.released(self.bulkhead):
            return self.submit(job, seconds=seconds).result()

    def submit(self, job: Callable[[], T], *, seconds: float) -> Future[T]:
        """Like `call`, for work that no view waits for."""
        assert not page_slots.is_serving(), "A view would wait in its slot. Use `call`."
        return self._supervisors.submit(self._supervise, job, seconds)

    def _supervise(self, job: Callable[[], T], seconds: float) -> T:
        child = self._take_child()
        result = child.call(job, seconds)
        self._put_back(child)
        return result

    def _take_child(self) -> "_Child":
        with self._lock:
            while self._idle:
                child = self._idle.pop()
                if child.retirement:
                    child.retirement.cancel()
                if child.process.is_alive():
                    return child
        child = _Child()
        if self._prepare and child.call(self._prepare, _PREPARE_TIMEOUT_SECONDS):
            child.kill()
            child = _Child()
            child.call(self._prepare, _PREPARE_TIMEOUT_SECONDS)
        return child

    def _put_back(self, child: "_Child") -> None:
        with self._lock:
            self._idle.append(child)
            if not self._stays_warm:
                child.retirement = threading.Timer(IDLE_SECONDS, self._retire, [child])
                child.retirement.daemon = True
                child.retirement.start()

    def _retire(self, child: "_Child") -> None:
        with self._lock:
            if child not in self._idle:
                return
            self._idle.remove(child)
        child.kill()


def stop_all() -> None:
    for pool in _pools:
        pool.shutdown(wait=False, cancel_futures=True)
    for child in multiprocessing.active_children():
        child.kill()


class _Child:
    def __init__(self) -> None:
        self.retirement: threading.Timer | None = None
        self._pipe, child_pipe = _context.Pipe()
        self.process = _context.Process(target=child_process.serve, args=[child_pipe], daemon=True)
        self.process.start()
        child_pipe.close()

    def call(self, job: Callable[[], T], seconds: float) -> T:
        watchdog = threading.Timer(seconds, self.process.kill)
        watchdog.start()
        try:
            self._pipe.send(job)
            return cast(T, self._pipe.recv())
        except (EOFError, OSError):
            self.kill()
            raise ProcessFailed(f"exit status {self.process.exitcode}") from None
        finally:
            watchdog.cancel()

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
