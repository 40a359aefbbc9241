"""Passes the computer's jobs through Redis, from workers that do no thinking to those that do.

A job that is lost only fails, and whoever asked for it asks again. Jobs and answers are pickled, as
for a child process, so they are signed with the site's secret key.
"""

import logging
import pickle
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from django.core import signing
from redis import Redis

from runtime import redis_client
from runtime.process_pool import ProcessFailed, ProcessPool

logger = logging.getLogger(__name__)
T = TypeVar("T")

_QUEUE_KEY = _SALT = "kropki:thinking"
_READY_KEY = f"{_QUEUE_KEY}:ready"
# Longer than any job, during which its thinker says nothing.
_READY_SECONDS = 30
_POLL_SECONDS = 1
_MAX_WAITING = 256

_waiters = ThreadPoolExecutor(_MAX_WAITING, "remote-thinking")
_is_stopping = threading.Event()


class _Pickle:
    dumps, loads = staticmethod(pickle.dumps), staticmethod(pickle.loads)


def submit(job: Callable[[], T], *, seconds: float) -> Future[T]:
    """Queues a job for another worker. The future raises `ProcessFailed` if none answers."""
    return _waiters.submit(_ask, job, time.time() + seconds)


def has_thinker() -> bool:
    """Whether some worker has lately been ready to take jobs."""
    try:
        return bool(_redis().exists(_READY_KEY))
    except redis_client.UNAVAILABLE:
        return False


def start_taking_jobs(pool: ProcessPool, at_once: int, is_compiling: Callable[[], bool]) -> None:
    for _ in range(at_once):
        threading.Thread(target=_take_jobs, args=[pool, is_compiling], daemon=True).start()


def stop() -> None:
    _is_stopping.set()


def _ask(job: Callable[[], object], expires_at: float) -> Any:
    answer_key = f"{_QUEUE_KEY}:{secrets.token_hex(12)}"
    redis, signed = _redis(), _sign((job, answer_key, expires_at))
    try:
        redis.rpush(_QUEUE_KEY, signed)
        while time.time() < expires_at and not _is_stopping.is_set():
            if (answer := _pop(answer_key)) is not None:
                if isinstance(answer, ProcessFailed):
                    raise answer
                return answer[0]
        redis.lrem(_QUEUE_KEY, 1, signed)
    except redis_client.UNAVAILABLE as error:
        # Whoever asks again at once would otherwise spin.
        _is_stopping.wait(_POLL_SECONDS)
        raise ProcessFailed(f"Redis is unavailable: {error}") from None
    raise ProcessFailed("no worker that thinks has answered")


def _take_jobs(pool: ProcessPool, is_compiling: Callable[[], bool]) -> None:
    # Meanwhile the jobs are left to workers that are ready.
    while is_compiling() and not _is_stopping.wait(_POLL_SECONDS):
        pass
    while not _is_stopping.is_set():
        try:
            _redis().set(_READY_KEY, 1, ex=_READY_SECONDS)
            if request := _pop(_QUEUE_KEY):
                _answer(pool, *request)
        except redis_client.UNAVAILABLE:
            _is_stopping.wait(_POLL_SECONDS)
        except Exception:
            if not _is_stopping.is_set():
                logger.exception("A job of the computer's failed")


def _answer(pool: ProcessPool, job: Callable[[], object], key: str, expires_at: float) -> None:
    if (seconds := expires_at - time.time()) <= 0:
        return
    answer: tuple[object] | ProcessFailed
    try:
        answer = (pool.call(job, seconds=seconds),)
    except ProcessFailed as failure:
        answer = failure
    with _redis().pipeline() as pipeline:
        pipeline.rpush(key, _sign(answer))
        pipeline.expire(key, int(seconds) + 1)
        pipeline.execute()


def _sign(value: object) -> str:
    return signing.dumps(value, salt=_SALT, serializer=_Pickle)


def _pop(key: str) -> Any:
    """Waits briefly for the list's next value, and returns None if none comes."""
    popped: Any = _redis().blpop([key], _POLL_SECONDS)
    if not popped:
        return None
    try:
        return signing.loads(popped[1], salt=_SALT, serializer=_Pickle)
    except signing.BadSignature:
        logger.error("A job was not signed with this worker's KROPKI_SECRET_KEY, and is dropped")
        return None


@cache
def _redis() -> Redis:
    return Redis.from_url(
        str(settings.REDIS_URL),
        decode_responses=True,
        socket_timeout=_POLL_SECONDS + redis_client.TIMEOUT_SECONDS,
        socket_connect_timeout=redis_client.TIMEOUT_SECONDS,
    )
