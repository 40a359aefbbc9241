"""A bound on how much of one kind of work runs at once, with a queue that is fair to clients."""

import asyncio
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from kropki.sentences import Sentence, gettext_noop
from runtime import metrics
from runtime.errors import Refusal

# Below the minute after which proxies give up on a response.
MAX_WAIT_SECONDS = 30


class Overloaded(Refusal):
    """503 if the server has too much in hand, and 429 if this client alone has."""

    code, status = "overloaded", HTTPStatus.SERVICE_UNAVAILABLE

    def __init__(self, status: HTTPStatus | None = None) -> None:
        text = gettext_noop("The server has too much to do just now. Try again in a few seconds.")
        super().__init__(Sentence(text), status=status)


class Bulkhead:
    """Clients take turns at the slots, and none holds them all. Use it on the event loop only."""

    def __init__(self, name: str, *, slots: int, max_per_client: int, max_requests: int) -> None:
        """The two maxima count every admitted request, whether it waits or runs."""
        self._name = name
        self._slots, self._slots_per_client = slots, max(1, slots - 1)
        self._max_per_client, self._max_requests = max_per_client, max_requests
        self._admitted: Counter[str] = Counter()
        self._running: Counter[str] = Counter()
        # The client whose turn is next comes first.
        self._queues: dict[str, deque[asyncio.Future[None]]] = {}
        self._gauge = metrics.REQUESTS.labels(name)

    @contextmanager
    def admission(self, client: str) -> Iterator[None]:
        """Holds a place for a request, which may then acquire slots. Raises `Overloaded`."""
        if self._admitted[client] >= self._max_per_client:
            raise self._refusal(HTTPStatus.TOO_MANY_REQUESTS)
        if self._admitted.total() >= self._max_requests:
            raise self._refusal(HTTPStatus.SERVICE_UNAVAILABLE)
        self._admitted[client] += 1
        try:
            with self._gauge.track_inprogress():
                yield
        finally:
            _decrement(self._admitted, client)

    async def acquire(self, client: str, *, has_begun: bool = False) -> None:
        """Waits for a slot. Raises `Overloaded` after a long wait, unless the request has begun."""
        granted = asyncio.get_running_loop().create_future()
        self._queues.setdefault(client, deque()).append(granted)
        self._grant_free_slots()
        try:
            async with asyncio.timeout(None if has_begun else MAX_WAIT_SECONDS):
                await asyncio.shield(granted)
        except (TimeoutError, asyncio.CancelledError) as error:
            self._withdraw(client, granted)
            if isinstance(error, TimeoutError):
                raise self._refusal(HTTPStatus.SERVICE_UNAVAILABLE) from None
            raise

    def release(self, client: str) -> None:
        _decrement(self._running, client)
        if client in self._queues:
            # Behind those who came while it ran.
            self._queues[client] = self._queues.pop(client)
        self._grant_free_slots()

    def _grant_free_slots(self) -> None:
        while self._running.total() < self._slots:
            eligible = (c for c in self._queues if self._running[c] < self._slots_per_client)
            if (client := next(eligible, None)) is None:
                return
            queue = self._queues.pop(client)
            queue.popleft().set_result(None)
            self._running[client] += 1
            if queue:
                self._queues[client] = queue

    def _withdraw(self, client: str, granted: asyncio.Future[None]) -> None:
        if granted.done():
            self.release(client)
            return
        self._queues[client].remove(granted)
        if not self._queues[client]:
            del self._queues[client]

    def _refusal(self, status: HTTPStatus) -> Overloaded:
        metrics.OVERLOADS.labels(self._name).inc()
        return Overloaded(status)


def _decrement(counts: Counter[str], client: str) -> None:
    counts[client] -= 1
    if not counts[client]:
        del counts[client]
