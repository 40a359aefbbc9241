"""A request runs Python only while it holds one of a few page slots, and waits without one.

A view need not know: the pools give the slot up while they work, as do `sleep` and `run_on_loop`,
and the linter forbids other ways to wait. Outside the server, as in a command, nothing is bounded.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from typing import Any, ParamSpec, TypeVar

from asgiref.sync import async_to_sync, sync_to_async
from django.db import connection

from runtime import sqlite_pool
from runtime.bulkhead import Bulkhead, Overloaded
from runtime.pacer import MAX_YIELD_SECONDS, Pacer

P = ParamSpec("P")
T = TypeVar("T")

# Leaving a slot costs its database connection, so brief sleeps keep it for this long.
TURN_SECONDS = 0.05


class Ticket(ExitStack):
    """One request's places in the queues. Leave its block once the response has been sent."""

    def __init__(self, client: str, pages: Bulkhead, pacer: Pacer | None) -> None:
        super().__init__()
        self._client, self._pages, self._pacer = client, pages, pacer
        self._loop = asyncio.get_running_loop()
        self._admitted_to: set[Bulkhead] = set()
        self._cpu_before = self._yield_seconds_left = self.turn_ends_at = 0.0

    @property
    def queue_length(self) -> int:
        return self._pages.requests

    async def admit(self, bulkhead: Bulkhead) -> None:
        if bulkhead not in self._admitted_to:
            self.enter_context(bulkhead.admission(self._client))
            self._admitted_to.add(bulkhead)

    async def acquire(self, bulkhead: Bulkhead) -> Callable[[], None]:
        """Returns what releases the slot. Only a bulkhead's first use may raise `Overloaded`."""
        has_begun = bulkhead in self._admitted_to
        await self.admit(bulkhead)
        return await bulkhead.acquire(self._client, has_begun=has_begun)

    async def run(self, work: Callable[[], T]) -> T:
        """Runs work in the request's thread. Do not cancel it: the thread would run on."""
        await self._take_page_slot()
        return await sync_to_async(self._run_in_slot)(work)

    async def _take_page_slot(self) -> None:
        self._release_page_slot = await self.acquire(self._pages)
        if self._pacer:
            await self._pacer.wait_to_start(self._pages)
        self._yield_seconds_left = MAX_YIELD_SECONDS
        self.turn_ends_at = time.monotonic() + TURN_SECONDS

    # The rest runs in the request's thread.

    def _run_in_slot(self, work: Callable[[], T]) -> T:
        _thread.ticket, self._cpu_before = self, time.thread_time()
        try:
            sqlite_pool.use_in_this_thread()
            self._yield_to_moves()
            with connection.execute_wrapper(self._query_between_moves):
                return work()
        finally:
            _thread.ticket = None
            self._leave_page_slot()

    def _query_between_moves(self, execute: Callable[..., T], *query: Any) -> T:
        """A thread cannot be paused from outside, but a page is never far from its next query."""
        self._yield_to_moves()
        return execute(*query)

    def _yield_to_moves(self) -> None:
        # A move may be waiting for a transaction's locks.
        if self._pacer and not connection.in_atomic_block:
            self._yield_seconds_left -= self._pacer.yield_to_moves(self._yield_seconds_left)

    def _leave_page_slot(self) -> None:
        if self._pacer:
            cpu_seconds = time.thread_time() - self._cpu_before
            self._loop.call_soon_threadsafe(self._pacer.record_finish, self._pages, cpu_seconds)
        try:
            connection.close()
        finally:
            self._loop.call_soon_threadsafe(self._release_page_slot)

    def _return_to_page_slot(self) -> None:
        self.wait_for(self._take_page_slot())
        self._cpu_before = time.thread_time()
        self._yield_to_moves()

    @contextmanager
    def released(self, bulkhead: Bulkhead | None, is_paced: bool) -> Iterator[None]:
        with ExitStack() as afterwards:
            _thread.ticket = None
            afterwards.callback(setattr, _thread, "ticket", self)
            # A transaction keeps its slot, since the other slots' holders may wait for its locks.
            if not connection.in_atomic_block:
                afterwards.callback(self._return_to_page_slot)
                self._leave_page_slot()
            if bulkhead:
                release = self.wait_for(self.acquire(bulkhead))
                if is_paced:
                    release = partial(self._release_after_rest, release, time.monotonic())
                afterwards.callback(self._loop.call_soon_threadsafe, release)
            yield

    def _release_after_rest(self, release: Callable[[], None], held_since: float) -> None:
        rest = self._pacer.rest_after(time.monotonic() - held_since) if self._pacer else 0
        self._loop.call_later(rest, release)

    def wait_for(self, step: Coroutine[Any, Any, T]) -> T:
        outcome = asyncio.run_coroutine_threadsafe(step, self._loop)
        while not futures.wait([outcome], timeout=1).done:
            # Otherwise this thread would keep a server that has stopped from exiting.
            if not self._loop.is_running():
                raise Overloaded
        return outcome.result()


class _Thread(threading.local):
    ticket: Ticket | None = None


_thread = _Thread()


def is_serving() -> bool:
    """Whether this thread runs a view, outside any `released` block."""
    return _thread.ticket is not None


def queue_length() -> int:
    """How many requests wait or run in the queue that this thread's request came through."""
    return _thread.ticket.queue_length if _thread.ticket else 0


@contextmanager
def released(bulkhead: Bulkhead | None = None, *, is_paced: bool = False) -> Iterator[None]:
    """For a pool: the block holds no page slot and no database connection, but the bulkhead's slot.

    While games are played, a paced slot then stays taken for a while, so that a core is left idle.
    It may raise `Overloaded`. Inside another such block it does nothing.
    """
    with _thread.ticket.released(bulkhead, is_paced) if _thread.ticket else nullcontext():
        yield


def reserve(bulkhead: Bulkhead) -> None:
    """Takes a place or raises `Overloaded` now, for a stream that could not be refused later."""
    if ticket := _thread.ticket:
        ticket.wait_for(ticket.admit(bulkhead))


def sleep(seconds: float) -> None:
    is_brief = _thread.ticket and time.monotonic() + seconds < _thread.ticket.turn_ends_at
    with nullcontext() if is_brief else released():
        time.sleep(seconds)


def with_rests(items: Iterable[T]) -> Iterator[T]:
    """Before each item, sleeps for as long as the one before it took.

    SQLite's lock has no queue, so a writer that never rests would keep live moves out.
    """
    spent = 0.0
    for item in items:
        if spent:
            sleep(spent)
        began = time.monotonic()
        yield item
        spent = time.monotonic() - began


@released()
def run_on_loop(work: Callable[P, Awaitable[T]], *args: P.args, **kwargs: P.kwargs) -> T:
    """Calls a coroutine function on the server's event loop, and waits for its result."""
    return async_to_sync(work)(*args, **kwargs)
