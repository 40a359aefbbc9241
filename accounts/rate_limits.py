"""How often one address or one user may do a thing. The rates are in `settings.RATES`."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from ipaddress import IPv6Address, IPv6Network

import limits
from django.conf import settings
from django.http import HttpRequest
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import MovingWindowRateLimiter

from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal

logger = logging.getLogger(__name__)

_parse = cache(limits.parse)


class RateLimitExceeded(Refusal):
    code, status = "too-often", HTTPStatus.TOO_MANY_REQUESTS

    def __init__(self, rate: limits.RateLimitItem) -> None:
        text = gettext_noop(
            "Too many tries: the limit is %(tries)d in %(minutes)d min. Try again later."
        )
        super().__init__(Sentence(text, tries=rate.amount, minutes=max(1, rate.get_expiry() // 60)))
        self.rate = rate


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
    _enforce(limiter().hit, name, key)


def check(name: str, *key: str) -> None:
    """Raises `RateLimitExceeded` if `key` has no try left, and counts nothing."""
    _enforce(limiter().test, name, key)


@cache
def limiter() -> MovingWindowRateLimiter:
    timeouts = {"socket_timeout": 1.0, "socket_connect_timeout": 1.0} if settings.REDIS_URL else {}
    url = settings.REDIS_URL or "memory://"
    return MovingWindowRateLimiter(storage_from_string(url, wrap_exceptions=True, **timeouts))


def _enforce(allows: Callable[..., bool], name: str, key: tuple[str, ...]) -> None:
    rate = limit_named(name)
    try:
        allowed = allows(rate, name, *key)
    except StorageError as error:
        # An outage of Redis should not lock everyone out.
        logger.warning("Cannot count tries: %s", error.storage_error)
        return
    if not allowed:
        raise RateLimitExceeded(rate)
