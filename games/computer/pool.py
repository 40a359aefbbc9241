"""The computer's child processes. Each client may have one pending job at most."""

import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Lock
from typing import TypeVar

from django.conf import settings

from games.computer import jobs
from kropki.computer import code_cache
from kropki.sentences import Sentence, gettext_noop
from runtime import metrics
from runtime.errors import Refusal
from runtime.process_pool import ProcessPool

T = TypeVar("T")

# A child that overruns by this much is taken to hang, and is replaced.
OVERRUN_LIMIT_SECONDS = 8
# Under load, the time for each job shrinks so that the whole queue is answered within this.
MAX_QUEUE_SECONDS = 3.0

# The children inherit this, and Numba reads it as it is imported.
os.environ.setdefault("NUMBA_CACHE_DIR", str(settings.DATA_DIR / "numba"))
_pool = ProcessPool(settings.COMPUTER_PROCESSES, jobs.prepare)
_pending_clients: set[str] = set()
_lock = Lock()
metrics.COMPUTER_JOBS.set_function(lambda: len(_pending_clients))


class Busy(Refusal):
    code = "computer-busy"

    def __init__(self) -> None:
        message = gettext_noop(
            "The computer is still thinking about your last question. Try again in a moment."
        )
        super().__init__(Sentence(message))


def submit(client_key: str, job: Callable[[float], T], seconds: float) -> Future[T]:
    """Queues a job, which is called with its deadline as a `time.time()` value.

    `client_key` is a user's id or an IP address. Raises `Busy` if that client has a pending job.
    """
    with _lock:
        if client_key in _pending_clients:
            raise Busy
        _pending_clients.add(client_key)
        seconds = min(
            seconds, MAX_QUEUE_SECONDS * settings.COMPUTER_PROCESSES / len(_pending_clients)
        )
    future = _pool.run(partial(job, time.time() + seconds), seconds=seconds + OVERRUN_LIMIT_SECONDS)
    future.add_done_callback(lambda _future: _pending_clients.discard(client_key))
    return future


def compile_if_needed() -> None:
    """Compiles the search in the background, so that the first game need not wait for it."""
    if not code_cache.is_complete():
        _pool.run(jobs.prepare, seconds=OVERRUN_LIMIT_SECONDS)
