"""The leader's job, which moves tournaments on when one changes, a player comes or a time does."""

import asyncio
from collections import defaultdict
from functools import partial

from django.utils import timezone

from realtime.hub import hub
from runtime import database
from tournaments.changes import STEP_DUE
from tournaments.services import rounds

# In a large arena games end all the time, and each pairing reads all the results.
_REST_SECONDS = 0.4


class Leader:
    def __init__(self) -> None:
        self._presence: rounds.Presence = {}
        self._alarm: asyncio.TimerHandle | None = None

    async def notice_arrivals(self) -> None:
        """Other workers' visitors come with their heartbeats, and send no message."""
        before, self._presence = self._presence, await _presence()
        if self._presence != before:
            STEP_DUE.wake.set()

    async def advance_tournaments(self) -> None:
        if hub.heartbeat.is_failing:
            return self._wake_in(1)
        # So that an outage is on record before any deadline that fell within it is applied.
        await hub.heartbeat.beat_if_overdue()
        presence, now = await _presence(), timezone.now()
        if moment := await database.read(rounds.next_due_time, now):
            self._wake_in((moment - now).total_seconds())
        if due := await database.read(rounds.due_tournaments, now, presence):
            await database.run_in_own_thread(partial(rounds.advance_each, due, presence))
        return await asyncio.sleep(_REST_SECONDS)

    def _wake_in(self, seconds: float) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = asyncio.get_running_loop().call_later(seconds, STEP_DUE.wake.set)


async def _presence() -> rounds.Presence:
    presence: defaultdict[str, set[int]] = defaultdict(set)
    for visitor in await hub.visitors.everyone(hub.heartbeat.cluster.peers) or ():
        if visitor.user_id and visitor.room.startswith(("tournament-", "pair-")):
            presence[visitor.room].add(visitor.user_id)
        if visitor.user_id and visitor.is_bot:
            presence[rounds.BOTS].add(visitor.user_id)
    return dict(presence)
