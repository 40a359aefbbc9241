"""Where the computer thinks: in this worker's child processes, or in another worker's."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from http import HTTPStatus
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from django.conf import settings

from kropki.computer import code_cache
from kropki.sentences import Sentence, gettext_noop
from runtime import metrics
from runtime.bulkhead import Overloaded
from runtime.computer import jobs, numba_cache, remote
from runtime.computer.availability import has_computer
from runtime.errors import Refusal
from runtime.process_pool import ProcessPool

T = TypeVar("T")

# A child that overruns by this much is taken to hang, and is replaced.
OVERRUN_LIMIT_SECONDS = 8
# Under load, the time for each job shrinks so that the whole queue is answered within this.
MAX_QUEUE_SECONDS = 3.0
MAX_QUESTIONS_PER_ADDRESS = 50
MAX_QUESTIONS = 100


class Client(NamedTuple):
    """Who a job is for. Each has one pending job at most."""

    key: str
    """A user's id, or what tells a visitor's browser from the others at its address."""
    address: str = ""
    """Empty for a move in a game, which is never refused for the length of the queue."""


numba_cache.keep_in_data_folder()
_pool = ProcessPool(settings.COMPUTER_PROCESSES, jobs.prepare)
_jobs: dict[Client, Future[Any]] = {}
_lock = Lock()
metrics.COMPUTER_JOBS.set_function(lambda: sum(not job.done() for job in list(_jobs.values())))


class Busy(Refusal):
    code = "computer-busy"

    def __init__(self) -> None:
        message = gettext_noop(
            "The computer is still thinking about your last question. Try again in a moment."
        )
        super().__init__(Sentence(message))


def submit(client: Client, job: Callable[[float], T], seconds: float) -> Future[T]:
    """Queues a job, which is called with its deadline as a `time.time()` value.

    Raises `Busy` if the client has a pending job, and `Overloaded` if the queue is full.
    """
    run = remote.run if settings.ROLE == "web" else _pool.run
    with _lock:
        # Not by a callback, which may run after the client has had its result and asked again.
        for answered in [each for each, future in _jobs.items() if future.done()]:
            del _jobs[answered]
        _check_has_room(client)
        seconds = min(seconds, MAX_QUEUE_SECONDS * settings.COMPUTER_PROCESSES / (len(_jobs) + 1))
        future = run(partial(job, time.time() + seconds), seconds=seconds + OVERRUN_LIMIT_SECONDS)
        _jobs[client] = future
    return future


def start() -> None:
    """Gets ready to think, for this worker and for those that do no thinking."""
    if settings.ROLE == "web" or not has_computer():
        return
    # In the background, so that the first game need not wait for the search to be compiled.
    if not code_cache.is_complete():
        _pool.run(jobs.prepare, seconds=OVERRUN_LIMIT_SECONDS)
    if settings.REDIS_URL:
        remote.start_taking_jobs(_pool, settings.COMPUTER_PROCESSES)


def _check_has_room(client: Client) -> None:
    if any(each.key == client.key for each in _jobs):
        raise Busy
    if client.address:
        addresses = [each.address for each in _jobs if each.address]
        if addresses.count(client.address) >= MAX_QUESTIONS_PER_ADDRESS:
            raise Overloaded(HTTPStatus.TOO_MANY_REQUESTS)
        if len(addresses) >= MAX_QUESTIONS:
            raise Overloaded
