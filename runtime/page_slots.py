"""A request runs Python only while it holds a page slot, and gives the slot up whenever it waits.

Views use the functions at the end. Outside the server, as in a command, those bound nothing.
"""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.db import connection

from runtime.bulkhead import Bulkhead, Overloaded
from runtime.pacer import Pacer

T = TypeVar("T")

TIME_SLICE_SECONDS = 0.05

_current: ContextVar["Ticket"] = ContextVar("ticket")


class Ticket:
    """One request's places in the queues. It keeps them until its response has been sent."""

    def __init__(self, client: str, pages: Bulkhead, pacer: Pacer | None) -> None:
        self._client, self._pages, self._pacer = client, pages, pacer
        self._loop = asyncio.get_running_loop()
        self._places = ExitStack()
        self._admitted_to: set[Bulkhead] = set()
        self._has_slot = False
        self._slice_began = self._cpu_before = 0.0

    def __enter__(self) -> "Ticket":
        return self

    def __exit__(self, *error: object) -> None:
        self._places.close()

    async def hold(self, bulkhead: Bulkhead) -> None:
        """Takes one of its slots until the response has been sent. Raises `Overloaded`."""
        await self._acquire(bulkhead)
        self._places.callback(bulkhead.release, self._client)

    async def run(self, work: Callable[[], T]) -> T:
        """Runs work in the request's thread. Only the first call may raise `Overloaded`.

        Do not cancel it: the thread would run on without its slot.
        """
        await self._take_slot()
        return await sync_to_async(self._run_in_slot)(work)

    async def _acquire(self, bulkhead: Bulkhead) -> None:
        has_begun = bulkhead in self._admitted_to
        await self._admit(bulkhead)
        await bulkhead.acquire(self._client, has_begun=has_begun)

    async def _admit(self, bulkhead: Bulkhead) -> None:
        if bulkhead not in self._admitted_to:
            self._places.enter_context(bulkhead.admission(self._client))
            self._admitted_to.add(bulkhead)

    async def _take_slot(self) -> None:
        await self._acquire(self._pages)
        if self._pacer:
            await self._pacer.wait_to_start()

    def _free_slot(self, cpu_seconds: float) -> None:
        if self._pacer:
            self._pacer.record_finish(cpu_seconds)
        self._pages.release(self._client)

    # The rest runs in the request's thread.

    def _run_in_slot(self, work: Callable[[], T]) -> T:
        token = _current.set(self)
        self._begin_slice()
        try:
            return work()
        finally:
            _current.reset(token)
            self._end_slice()

    def _begin_slice(self) -> None:
        self._has_slot = True
        self._slice_began, self._cpu_before = time.monotonic(), time.thread_time()

    def _end_slice(self) -> None:
        if not self._has_slot:
            return
        self._has_slot = False
        try:
            connection.close()
        finally:
            self._loop.call_soon_threadsafe(self._free_slot, time.thread_time() - self._cpu_before)

    def _wait_for(self, step: Coroutine[Any, Any, None]) -> None:
        outcome = asyncio.run_coroutine_threadsafe(step, self._loop)
        while not futures.wait([outcome], timeout=1).done:
            # Otherwise this thread would keep a server that has stopped from exiting.
            if not self._loop.is_running():
                raise Overloaded
        outcome.result()

    def reserve(self, bulkhead: Bulkhead) -> None:
        self._wait_for(self._admit(bulkhead))

    @property
    def is_slice_over(self) -> bool:
        return time.monotonic() - self._slice_began > TIME_SLICE_SECONDS

    @contextmanager
    def released(self) -> Iterator[None]:
        # A transaction keeps its slot, since the other slots' holders may wait for its locks.
        if not self._has_slot or connection.in_atomic_block:
            yield
            return
        self._end_slice()
        try:
            yield
        finally:
            self._wait_for(self._take_slot())
            self._begin_slice()

    @contextmanager
    def exchanged_for(self, bulkhead: Bulkhead) -> Iterator[None]:
        with self.released():
            self._wait_for(self._acquire(bulkhead))
            try:
                yield
            finally:
                self._loop.call_soon_threadsafe(bulkhead.release, self._client)


def is_serving() -> bool:
    """Whether this thread answers a request for the server."""
    return _current.get(None) is not None


@contextmanager
def released() -> Iterator[None]:
    """For a wait: the block holds neither a page slot nor a database connection."""
    with ExitStack() as stack:
        if ticket := _current.get(None):
            stack.enter_context(ticket.released())
        yield


@contextmanager
def exchanged_for(bulkhead: Bulkhead) -> Iterator[None]:
    """Like `released`, and the block holds a slot of the bulkhead.

    A request's first use of each bulkhead may raise `Overloaded`.
    """
    with ExitStack() as stack:
        if ticket := _current.get(None):
            stack.enter_context(ticket.exchanged_for(bulkhead))
        yield


def reserve(bulkhead: Bulkhead) -> None:
    """Takes a place or raises `Overloaded` now, for a stream that could not be refused later."""
    if ticket := _current.get(None):
        ticket.reserve(bulkhead)


def let_others_run() -> None:
    """For a long loop to call between its steps."""
    if (ticket := _current.get(None)) and ticket.is_slice_over:
        with ticket.released():
            pass
