"""The event loop's connection to Redis, for what the workers share. No call waits for long."""

from functools import cache

from django.conf import settings
from redis import RedisError
from redis.asyncio import Redis

UNAVAILABLE = (RedisError, OSError)
TIMEOUT_SECONDS = 1.0


@cache
def client() -> Redis:
    """Call it only if `settings.REDIS_URL` is set."""
    return Redis.from_url(
        str(settings.REDIS_URL),
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
    )
