"""The leader's job, which moves tournaments on when one changes, a player comes or a time does.

Each that is due takes its steps in a thread of its own, so one that is slow or fails holds up only
itself. Their transactions take turns with one another, and with moves.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Coroutine
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from django.utils import timezone

from realtime.hub import hub
from realtime.relay import relay
from runtime import database
from runtime.background import spawn
from tournaments.changes import STEP_DUE
from tournaments.presence import BOTS, Presence
from tournaments.services import due, rounds

logger = logging.getLogger(__name__)

T = TypeVar("T")

# Of each state and pace, so that hundreds which begin together delay none that is running.
MAX_ADVANCING = 4
# While a round ends, or in a large arena, games end all the time.
_REST_SECONDS = 0.2
# After each transaction, moves have the database to themselves for this many times as long.
_REST_FACTOR = 3
_MAX_REST_SECONDS = 0.1


class Leader:
    def __init__(self) -> None:
        self._presence: Presence = {}
        self._alarm: asyncio.TimerHandle | None = None
        self._threads = _LiveThreads()
        self._queues = defaultdict[object, asyncio.Semaphore](
            lambda: asyncio.Semaphore(MAX_ADVANCING)
        )
        self._advancing: set[str] = set()
        self._due_again: set[str] = set()

    async def notice_arrivals(self) -> None:
        """Other workers' visitors come with their heartbeats, and send no message."""
        before, self._presence = self._presence, await _presence()
        if self._presence != before:
            STEP_DUE.wake.set()

    async def advance_tournaments(self) -> None:
        if hub.heartbeat.is_failing:
            return self._wake_in(1)
        self._presence, now = await _presence(), timezone.now()
        if moment := await database.read(due.next_due_time, now):
            self._wake_in((moment - now).total_seconds())
        found = await database.read(due.due_tournaments, now, self._presence)
        self._due_again = found.keys() & self._advancing
        for tournament_id, queue in found.items():
            if tournament_id not in self._advancing:
                self._advancing.add(tournament_id)
                spawn(self._advance(tournament_id, self._queues[queue]))
        return await asyncio.sleep(_REST_SECONDS)

    async def _advance(self, tournament_id: str, queue: asyncio.Semaphore) -> None:
        try:
            async with queue:
                # So that an outage is on record before any deadline that fell within it is applied.
                await hub.heartbeat.beat_if_overdue()
                if not hub.heartbeat.is_failing:
                    moment = timezone.now(), self._presence
                    steps = partial(rounds.advance, tournament_id, *moment, self._threads)
                    await database.run_in_own_thread(steps)
        except database.UNAVAILABLE:
            raise
        except Exception:
            logger.exception("Tournament %s could not be moved on", tournament_id)
        finally:
            self._advancing.remove(tournament_id)
        if tournament_id in self._due_again:
            STEP_DUE.wake.set()

    def _wake_in(self, seconds: float) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_later(seconds, STEP_DUE.wake.set)


class _LiveThreads(rounds.Threads):
    """Those that moves use. On SQLite a move then queues for the lock, and does not poll for it."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._rested_at = 0.0

    def read(self, step: Callable[[], T]) -> T:
        return _wait_for(database.read(step))

    def write(self, step: Callable[[], T]) -> T:
        return _wait_for(self._write_in_turn(step))

    async def _write_in_turn(self, step: Callable[[], T]) -> T:
        async with self._turn:
            await asyncio.sleep(self._rested_at - monotonic())
            return await database.write(self._run_and_rest, step)

    def _run_and_rest(self, step: Callable[[], T]) -> T:
        began = monotonic()
        try:
            return step()
        finally:
            rest = min(_REST_FACTOR * (monotonic() - began), _MAX_REST_SECONDS)
            self._rested_at = monotonic() + rest


def _wait_for(work: Coroutine[Any, Any, T]) -> T:
    assert relay.loop
    return asyncio.run_coroutine_threadsafe(work, relay.loop).result()  # noqa: TID251 (no view)


async def _presence() -> Presence:
    presence: defaultdict[str, set[int]] = defaultdict(set)
    for visitor in await hub.visitors.everyone(hub.heartbeat.cluster.peers) or ():
        if visitor.user_id and visitor.room.startswith(("tournament-", "pair-")):
            presence[visitor.room].add(visitor.user_id)
        if visitor.user_id and visitor.is_bot:
            presence[BOTS].add(visitor.user_id)
    return dict(presence)
