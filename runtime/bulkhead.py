"""A bound on how much of one kind of work runs at once, with a queue that is fair to clients."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from http import HTTPStatus
from weakref import WeakValueDictionary

from kropki.sentences import gettext_noop
from runtime import metrics
from runtime.errors import Refusal

# Below the minute after which proxies give up on a response.
MAX_WAIT_SECONDS = 30


class Overloaded(Refusal):
    """503 if the server has too much in hand, and 429 if this client alone has."""

    code, status = "overloaded", HTTPStatus.SERVICE_UNAVAILABLE
    text = gettext_noop("The server is busy. Try again in a few seconds.")


class Bulkhead:
    """Clients take turns at the slots, and none holds them all. Use it on the event loop only."""

    def __init__(
        self, name: str, *, slots: int, max_per_client: int = 50, max_requests: int = 100
    ) -> None:
        """The two maxima count every admitted request, whether it waits or runs."""
        self._name = name
        self._max_per_client, self._max_requests = max_per_client, max_requests
        self._admitted: Counter[str] = Counter()
        self.requests = 0
        """How many are admitted. Any thread may read it."""
        self._slots = asyncio.Semaphore(slots)
        # A request passes its client's semaphore first, so no client can crowd the common queue.
        self._shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._slots_per_client = max(1, slots - 1)
        self._gauge = metrics.REQUESTS.labels(name)

    @contextmanager
    def admission(self, client: str) -> Iterator[None]:
        """Holds a place for a request, which may then acquire slots. Raises `Overloaded`."""
        if self._admitted[client] >= self._max_per_client:
            raise self._refusal(HTTPStatus.TOO_MANY_REQUESTS)
        if self.requests >= self._max_requests:
            raise self._refusal(HTTPStatus.SERVICE_UNAVAILABLE)
        self._admitted[client] += 1
        self.requests += 1
        try:
            with self._gauge.track_inprogress():
                yield
        finally:
            self.requests -= 1
            self._admitted[client] -= 1
            if not self._admitted[client]:
                del self._admitted[client]

    async def acquire(self, client: str, *, has_begun: bool = False) -> Callable[[], None]:
        """Waits for a slot, and returns what releases it.

        Raises `Overloaded` after a long wait, unless the request has begun.
        """
        share = self._shares.setdefault(client, asyncio.Semaphore(self._slots_per_client))
        with ExitStack() as held, suppress(TimeoutError):
            async with asyncio.timeout(None if has_begun else MAX_WAIT_SECONDS):
                for semaphore in (share, self._slots):
                    await semaphore.acquire()
                    held.callback(semaphore.release)
            return held.pop_all().close
        raise self._refusal(HTTPStatus.SERVICE_UNAVAILABLE)

    def _refusal(self, status: HTTPStatus) -> Overloaded:
        metrics.OVERLOADS.labels(self._name).inc()
        return Overloaded(status=status)
