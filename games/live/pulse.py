"""This worker's heartbeat, by which running games get back the time that the site was down."""

from collections.abc import Callable

from django.conf import settings

from games import ids, instants
from games.live import database, metrics
from games.services import heartbeat
from games.services.heartbeat import Attendance, Visitor


class Pulse:
    def __init__(self, visitors: Callable[[], list[Visitor]]) -> None:
        self._worker_id = ids.new_id()
        self._visitors = visitors
        self._last_beat = 0

    def begin(self) -> None:
        """To be called before serving."""
        # Without Redis there is no other worker, so even the quickest restart was downtime.
        tolerance = heartbeat.LONGEST_SILENCE if settings.REDIS_URL else 0
        self._last_beat = instants.now()
        heartbeat.beat(self._worker_id, [], self._last_beat, tolerance)

    async def beat(self, now: int) -> Attendance:
        attendance = await database.write(heartbeat.beat, self._worker_id, self._visitors(), now)
        self._last_beat = max(self._last_beat, now)
        metrics.HEARTBEAT.set_to_current_time()
        return attendance

    async def beat_if_overdue(self) -> None:
        """The first command after an outage must not meet a clock that ran through it."""
        now = instants.now()
        if now - self._last_beat > heartbeat.LONGEST_SILENCE:
            await self.beat(now)
