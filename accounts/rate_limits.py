"""How often one address or one user may do a thing. The rates are in `settings.RATES`."""

import logging
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from ipaddress import IPv6Address, IPv6Network
from threading import Lock
from time import monotonic
from typing import Any

import limits
from django.conf import settings
from django.http import HttpRequest
from limits.errors import StorageError
from limits.storage import MemoryStorage, storage_from_string
from limits.strategies import MovingWindowRateLimiter

from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal

logger = logging.getLogger(__name__)

# A Redis that hangs costs a timeout each time that it is asked.
_STORAGE_RETRY_SECONDS = 5

_parse = cache(limits.parse)
_in_memory = MovingWindowRateLimiter(MemoryStorage())
_retry_storage_at = 0.0
# Two threads that ask a MemoryStorage at once may both start its one timer, and the second fails.
_memory_lock = Lock()


class RateLimitExceeded(Refusal):
    code, status = "too-often", HTTPStatus.TOO_MANY_REQUESTS

    def __init__(self, rate: limits.RateLimitItem) -> None:
        text = gettext_noop(
            "Too many attempts: the limit is %(tries)d in %(minutes)d min. Try again later."
        )
        super().__init__(Sentence(text, tries=rate.amount, minutes=max(1, rate.get_expiry() // 60)))
        self.rate, self.retry_after_seconds = rate, rate.get_expiry()


def limit_named(name: str) -> limits.RateLimitItem:
    return _parse(settings.RATES[name])


def client_ip(request: HttpRequest) -> str:
    """The client's IP address, or its /64 network on IPv6."""
    # Each proxy adds to X-Forwarded-For, so only its last entries can be trusted.
    forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
    hops = [*forwarded, request.META.get("REMOTE_ADDR", "")]
    address: str = hops[max(0, len(hops) - 1 - settings.PROXIES)]
    with suppress(ValueError):
        # One household has a whole /64 to choose from.
        if not IPv6Address(address).ipv4_mapped:
            return str(IPv6Network((address, 64), strict=False))
    return address


def hit(name: str, *key: str) -> None:
    """Counts one try by `key` against the named limit, or raises `RateLimitExceeded`."""
    _enforce("hit", name, key)


def check(name: str, *key: str) -> None:
    """Raises `RateLimitExceeded` if `key` has no try left, and counts nothing."""
    _enforce("test", name, key)


def tries_used(name: str, *key: str) -> int:
    """How many tries by `key` count against the named limit now."""
    remaining: int = _ask("get_window_stats", name, key).remaining
    return limit_named(name).amount - remaining


@cache
def _shared(redis_url: str) -> MovingWindowRateLimiter:
    storage = storage_from_string(
        redis_url, wrap_exceptions=True, socket_timeout=1.0, socket_connect_timeout=1.0
    )
    return MovingWindowRateLimiter(storage)


def forget_tries() -> None:
    _in_memory.storage.reset()
    if settings.REDIS_URL:
        with suppress(StorageError):
            _shared(settings.REDIS_URL).storage.reset()


def _enforce(method: str, name: str, key: tuple[str, ...]) -> None:
    if not _ask(method, name, key):
        raise RateLimitExceeded(limit_named(name))


def _ask(method: str, name: str, key: tuple[str, ...]) -> Any:
    global _retry_storage_at
    rate = limit_named(name)
    if settings.REDIS_URL and monotonic() >= _retry_storage_at:
        try:
            return getattr(_shared(settings.REDIS_URL), method)(rate, name, *key)
        except StorageError as error:
            logger.warning("Each worker counts tries by itself: %s", error.storage_error)
            _retry_storage_at = monotonic() + _STORAGE_RETRY_SECONDS
    with _memory_lock:
        return getattr(_in_memory, method)(rate, name, *key)
