"""Where the computer thinks: in this worker's child processes, or in another worker's."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Event, Lock
from typing import Any, TypeVar

from django.conf import settings

from kropki.computer import code_cache
from kropki.sentences import gettext_noop
from runtime import metrics, page_slots
from runtime.bulkhead import Bulkhead
from runtime.computer import jobs, remote
from runtime.computer.availability import has_computer
from runtime.errors import Refusal
from runtime.process_pool import ProcessFailed, ProcessPool

T = TypeVar("T")

# A child that overruns by this much is taken to hang, and is replaced.
OVERRUN_LIMIT_SECONDS = 8
# Under load, the time for each job shrinks so that the whole queue is answered within this.
MAX_QUEUE_SECONDS = 3.0
# It only bounds the queue, since a job's wait must come off its thinking.
QUESTIONS = Bulkhead("computer", slots=100)

_pool = ProcessPool(settings.COMPUTER_PROCESSES, jobs.prepare, name="computer", stays_warm=True)
_jobs: dict[str, Future[Any]] = {}
_lock = Lock()
_is_compiling = Event()
metrics.COMPUTER_JOBS.set_function(lambda: sum(not job.done() for job in list(_jobs.values())))


class Busy(Refusal):
    code = "computer-busy"
    text = gettext_noop(
        "The computer is still thinking about your last question. Try again in a moment."
    )


def ask(client: str, job: Callable[[float], T], seconds: float, *, timeout: float) -> T:
    """Submits a job and waits for it, unless nothing could answer it soon.

    Raises `Busy`, `ProcessFailed`, `TimeoutError`, and in a view `Overloaded`.
    """
    with page_slots.released(QUESTIONS):
        if is_compiling() or (settings.ROLE == "web" and not remote.has_thinker()):
            raise ProcessFailed("no process is ready to think")
        return submit(client, job, seconds).result(timeout)


def submit(client: str, job: Callable[[float], T], seconds: float) -> Future[T]:
    """Queues a job, which is called with its deadline as a `time.time()` value.

    `client` says who it is for, such as a user's id. Raises `Busy` if they have a pending job.
    """
    run = remote.submit if settings.ROLE == "web" else _pool.submit
    with _lock:
        # Not by a callback, which may run after the client has had its result and asked again.
        for answered in [each for each, future in _jobs.items() if future.done()]:
            del _jobs[answered]
        if client in _jobs:
            raise Busy
        seconds = min(seconds, MAX_QUEUE_SECONDS * settings.COMPUTER_PROCESSES / (len(_jobs) + 1))
        future = run(partial(job, time.time() + seconds), seconds=seconds + OVERRUN_LIMIT_SECONDS)
        _jobs[client] = future
    return future


def is_compiling() -> bool:
    """Whether this worker is compiling the search, as after an upgrade. Jobs wait for it."""
    return _is_compiling.is_set()


def start() -> None:
    """Gets ready to think, for this worker and for those that do no thinking."""
    if settings.ROLE == "web" or not has_computer():
        return
    # In the background, so that the first game need not wait for the search to be compiled.
    if not code_cache.is_complete():
        _is_compiling.set()
        compiled = _pool.submit(jobs.prepare, seconds=OVERRUN_LIMIT_SECONDS)
        compiled.add_done_callback(lambda _future: _is_compiling.clear())
    if settings.REDIS_URL:
        remote.start_taking_jobs(_pool, settings.COMPUTER_PROCESSES, is_compiling)
