"""This worker: its sockets, its heartbeat, and who is connected to it."""

import asyncio
from collections.abc import Callable
from operator import attrgetter

from realtime import rooms
from realtime.heartbeat import Heartbeat
from realtime.relay import relay
from realtime.sockets import OpenSocket
from realtime.visitors import Visitor, VisitorStore
from realtime.workers import HEARTBEAT_TIMEOUT_MS
from runtime import metrics, timestamps

# Someone who reloads or opens another page should not seem to leave.
_LINGER_MS = 2000
_SHUTDOWN_POLL_SECONDS, _MAX_SHUTDOWN_POLLS = 0.02, 150
_visitor_of = attrgetter("visitor")


class Hub:
    def __init__(self) -> None:
        self.sockets: set[OpenSocket] = set()
        self.health_checks: list[Callable[[], str | None]] = []
        self.is_stopping = False
        self.is_cut_off = False
        """Whether this worker cannot reach the database, though others can."""
        self.heartbeat: Heartbeat = Heartbeat(lambda: self.visitors.unshared())
        self.visitors = VisitorStore(self.heartbeat.worker_id, self._local_visitors, _is_shown)
        self._recently_left: dict[Visitor, int] = {}

    def start(self) -> None:
        relay.start(rooms.wanted_groups, has_peers=lambda: bool(self.heartbeat.cluster.peers))
        metrics.SOCKETS.set_function(lambda: len(self.sockets))

    async def stop(self) -> None:
        """Waits for the queued requests, then closes every socket so that its client reconnects."""
        self.is_stopping = True
        for _ in range(_MAX_SHUTDOWN_POLLS):
            await asyncio.sleep(_SHUTDOWN_POLL_SECONDS)
            if not self.heartbeat.queue_ms():
                break
        await asyncio.sleep(_SHUTDOWN_POLL_SECONDS)
        await self._close_all_sockets()

    def health_problem(self) -> str | None:
        """Why this worker would not take a request now, if it would not. It asks nobody."""
        if relay.loop is None:
            return None
        if self.is_stopping:
            return "stopping"
        if self.heartbeat.is_failing:
            return "no database"
        return next((problem for check in self.health_checks if (problem := check())), None)

    def linger(self, visitor: Visitor) -> None:
        """Counts someone whose socket has closed as present for a moment longer."""
        self._recently_left[visitor] = timestamps.monotonic_ms()

    async def share_presence(self) -> None:
        """Tells the other workers who is connected here, and the rooms who is in them."""
        if self.heartbeat.is_failing:
            return
        await self.visitors.publish()
        for kind in rooms.kinds.values():
            if kind.shows_presence and kind.opened:
                by_key = {room.key: room for room in kind.opened.values()}
                if found := await self.visitors.in_rooms(by_key, self.heartbeat.cluster.peers):
                    await kind.show_presence({by_key[key]: each for key, each in found.items()})

    async def leave_if_cut_off(self) -> None:
        """Sends everyone to the other workers, if only this one has lost the database."""
        peers = self.heartbeat.cluster.peers
        was_silent = bool(peers) and self.heartbeat.silence_ms > HEARTBEAT_TIMEOUT_MS
        is_cut_off = was_silent and await self.visitors.is_any_publishing(peers)
        # Twice running, since after an outage of them all one worker is always back first.
        if is_cut_off and self.is_cut_off:
            await self._close_all_sockets()
        self.is_cut_off = is_cut_off

    async def _close_all_sockets(self) -> None:
        for socket in list(self.sockets):
            await socket.close_for_now()

    def _local_visitors(self) -> list[Visitor]:
        now = timestamps.monotonic_ms()
        self._recently_left = {
            who: at for who, at in self._recently_left.items() if now - at < _LINGER_MS
        }
        return [*map(_visitor_of, self.sockets), *self._recently_left]


def _is_shown(key: str) -> bool:
    return rooms.kinds[rooms.split_key(key)[0]].shows_presence


hub = Hub()
