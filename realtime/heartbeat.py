"""This worker's heartbeat, which also tells it who else is up and whether it leads."""

import asyncio
import logging
from collections.abc import Callable, Collection

from django.conf import settings

from accounts import rate_limits
from realtime import workers
from realtime.visitors import Visitor
from realtime.workers import HEARTBEAT_TIMEOUT_MS, Cluster, Gap, Peer, Status
from runtime import database, metrics, timestamps
from runtime.background import spawn
from runtime.ids import new_id

logger = logging.getLogger(__name__)

# A smaller jump of the system's clock is taken for drift.
_MIN_CLOCK_STEP_MS = 500
# After this long without a heartbeat, the worker reports itself unwell.
LATE_AFTER_MS = 3000
_MAX_GAP_AFTER_FAILURE_MS = 2000


class Heartbeat:
    def __init__(self, unshared_visitors: Callable[[], list[Visitor] | None]) -> None:
        self.worker_id = new_id()
        self.cluster = Cluster([], [], 0, 0, is_leader=False)
        self.is_leader = asyncio.Event()
        """Set while this worker has the lowest id of those that are up."""
        self.lost_peers: list[Peer] = []
        """Workers that fell silent. Whoever gives their players time back removes them."""
        self.queue_ms: Callable[[], int] = lambda: 0
        """How long the oldest command in hand has waited. Whoever commits commands sets it."""
        self._unshared_visitors = unshared_visitors
        self._subscribers: list[asyncio.Event] = []
        self._beating = asyncio.Lock()
        self._has_failed = False
        self._beat_at = timestamps.monotonic_ms()
        self._clock_offset = _clock_offset_ms()
        self._unrecorded: list[Gap] = []
        self._is_recording = False

    @property
    def silence_ms(self) -> int:
        return timestamps.monotonic_ms() - self._beat_at

    @property
    def is_failing(self) -> bool:
        return self._has_failed or self.silence_ms > LATE_AFTER_MS

    def subscribe(self) -> asyncio.Event:
        """Returns an event that each heartbeat sets, to wake a job."""
        self._subscribers.append(asyncio.Event())
        return self._subscribers[-1]

    def register(self) -> None:
        """Writes the first heartbeat. Call it before the event loop starts."""
        # Without Redis there is no other worker, so even the quickest restart was downtime.
        max_gap_ms = HEARTBEAT_TIMEOUT_MS if settings.REDIS_URL else 0
        self._beat_at = timestamps.monotonic_ms()
        self._learn(workers.beat(Status(self.worker_id), max_gap_ms=max_gap_ms))

    def report_gap(self, ids: Collection[str], began: int) -> None:
        """Has the next heartbeat record that these could not be served, from then until now."""
        # One gap for them all, however long the database stays away.
        if self._unrecorded and (earlier := self._unrecorded[-1].ids) is not None:
            ids, began = earlier.union(ids), min(began, self._unrecorded.pop().began)
        self._unrecorded.append(Gap(began, timestamps.now_ms(), frozenset(ids)))

    async def beat(self) -> None:
        async with self._beating:
            await self._beat()

    async def beat_if_overdue(self) -> None:
        """Beats if a gap may have ended since the last beat, so that it is on record."""
        if self._is_overdue():
            async with self._beating:
                if self._is_overdue():
                    await self._beat()

    def _is_overdue(self) -> bool:
        has_stepped = abs(_clock_offset_ms() - self._clock_offset) > _MIN_CLOCK_STEP_MS
        is_stale = abs(timestamps.now_ms() - self.cluster.seen_at) > HEARTBEAT_TIMEOUT_MS
        has_gap = bool(self._unrecorded) or self._is_recording
        return has_stepped or is_stale or self._has_failed or has_gap

    async def _beat(self) -> None:
        self._notice_clock_step()
        reported, self._unrecorded = self._unrecorded, []
        waiting_since = timestamps.now_ms() - self.queue_ms()
        status = Status(self.worker_id, waiting_since, self._unshared_visitors(), reported)

        # After a failure, even a short gap was no mere delay.
        max_gap_ms = _MAX_GAP_AFTER_FAILURE_MS if self._has_failed else HEARTBEAT_TIMEOUT_MS
        warning = asyncio.get_running_loop().call_later(
            LATE_AFTER_MS / 1000, logger.warning, "The database is slow to take a heartbeat"
        )
        # On PostgreSQL a move has a thread of its own, and could be committed before these.
        self._is_recording = bool(reported)
        try:
            cluster = await database.write_urgently(workers.beat, status, max_gap_ms=max_gap_ms)
        except BaseException:
            self._unrecorded[:0], self._has_failed = reported, True
            raise
        finally:
            self._is_recording = False
            warning.cancel()
        self._beat_at, self._has_failed = timestamps.monotonic_ms(), False
        self._learn(cluster)

    def _learn(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.lost_peers += cluster.lost
        metrics.HEARTBEAT.set_to_current_time()
        if cluster.is_leader:
            self.is_leader.set()
        else:
            self.is_leader.clear()
        for event in self._subscribers:
            event.set()

    def _notice_clock_step(self) -> None:
        offset = _clock_offset_ms()
        step_ms, self._clock_offset = offset - self._clock_offset, offset
        if abs(step_ms) <= _MIN_CLOCK_STEP_MS:
            return
        logger.warning("The system's clock was stepped by %+.1f s", step_ms / 1000)
        if step_ms < 0:
            # Their times are now in the future, so they would count for too long.
            spawn(asyncio.to_thread(rate_limits.forget_tries))
        # A longer step leaves a gap between heartbeats, which is recorded anyway.
        elif step_ms <= HEARTBEAT_TIMEOUT_MS:
            now = timestamps.now_ms()
            self._unrecorded.append(Gap(now - step_ms, now))


def _clock_offset_ms() -> int:
    return timestamps.now_ms() - timestamps.monotonic_ms()
