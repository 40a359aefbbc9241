"""The computer's child processes. Each person has one question in hand at most."""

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
# Under load, the time a question shrinks so that the whole queue is answered within this.
MAX_QUEUE_SECONDS = 3.0

# The children inherit this, and Numba reads it as it is imported.
os.environ.setdefault("NUMBA_CACHE_DIR", str(settings.DATA_DIR / "numba"))
_pool = ProcessPool(settings.COMPUTER_PROCESSES, jobs.prepare)
_asking: set[str] = set()
_lock = Lock()
metrics.COMPUTER_JOBS.set_function(lambda: len(_asking))


class Busy(Refusal):
    code = "computer-busy"

    def __init__(self) -> None:
        message = gettext_noop(
            "The computer is still thinking about your last question. Try again in a moment."
        )
        super().__init__(Sentence(message))


def ask(person: str, job: Callable[[float], T], seconds: float) -> Future[T]:
    """The job is called with the moment at which it is due. Raises `Busy`."""
    with _lock:
        if person in _asking:
            raise Busy
        _asking.add(person)
        seconds = min(seconds, MAX_QUEUE_SECONDS * settings.COMPUTER_PROCESSES / len(_asking))
    answer = _pool.run(partial(job, time.time() + seconds), seconds=seconds + OVERRUN_LIMIT_SECONDS)
    answer.add_done_callback(lambda _answer: _asking.discard(person))
    return answer


def compile_if_needed() -> None:
    """In the background, so that the first game after an install need not wait for it."""
    if not code_cache.is_complete():
        _pool.run(jobs.prepare, seconds=OVERRUN_LIMIT_SECONDS)
