"""This worker's heartbeat, which also tells it who is connected elsewhere and whether it leads."""

import asyncio
from collections.abc import Callable

from django.conf import settings

from games import ids
from games.live import workers
from games.live.workers import Cluster
from games.play.presence import HEARTBEAT_TIMEOUT_MS, Visitor
from runtime import database, metrics, timestamps


class Heartbeat:
    def __init__(self, local_visitors: Callable[[], list[Visitor]]) -> None:
        self.worker_id = ids.new_id()
        self.cluster = Cluster([self.worker_id], [], {})
        self.is_leader = asyncio.Event()
        """Set while this worker has the lowest id of those that are up."""
        self.beat_recorded = asyncio.Event()
        self._local_visitors = local_visitors
        self._last_beat = 0

    def register(self) -> None:
        """Writes the first heartbeat. Call it before the event loop starts."""
        # Without Redis there is no other worker, so even the quickest restart was downtime.
        max_gap_ms = HEARTBEAT_TIMEOUT_MS if settings.REDIS_URL else 0
        self._last_beat = timestamps.now_ms()
        workers.beat(self.worker_id, [], self._last_beat, max_gap_ms)

    async def beat(self) -> None:
        now = timestamps.now_ms()
        self.cluster = await database.write(
            workers.beat, self.worker_id, self._local_visitors(), now
        )
        self._last_beat = max(self._last_beat, now)
        metrics.HEARTBEAT.set_to_current_time()
        self.beat_recorded.set()
        if self.worker_id == min(self.cluster.worker_ids):
            self.is_leader.set()
        else:
            self.is_leader.clear()

    async def beat_if_overdue(self) -> None:
        """Beats if the last beat is stale, to refund downtime before a clock is judged."""
        if timestamps.now_ms() - self._last_beat > HEARTBEAT_TIMEOUT_MS:
            await self.beat()
