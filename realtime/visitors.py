"""Shares who is connected to each worker, through Redis.

A worker keeps one snapshot there for the leader, and a set for each room that shows presence.
So only the leader reads anything that grows with the site. While Redis is down, a worker's
heartbeat carries its visitors instead.
"""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Collection
from typing import NamedTuple

from django.conf import settings

from realtime.workers import Peer
from runtime import redis_client, timestamps

# Long enough for the leader to learn who was connected to a worker that has died.
_SNAPSHOT_TTL_MS = 30_000
_FRESH_FOR_MS = 3000
# A room's set is written only when it changes, and all of them again before they expire.
_SET_TTL_MS = 300_000
_REWRITE_AFTER_MS = 120_000


class Visitor(NamedTuple):
    """One open socket."""

    user_id: int | None
    room: str
    role: str | None = None
    nick: str | None = None
    is_bot: bool = False


_Entry = tuple[Visitor, int]
"""A visitor with a number, which tells apart sockets that are alike."""


def snapshot_key(worker_id: str) -> str:
    return f"kropki:worker:{worker_id}"


def _set_key(room: str) -> str:
    return f"kropki:room:{room}"


class VisitorStore:
    def __init__(
        self, worker_id: str, local: Callable[[], list[Visitor]], has_set: Callable[[str], bool]
    ) -> None:
        """`has_set` says whether `in_rooms` may be asked about the room with a key."""
        self._worker_id, self.local, self._has_set = worker_id, local, has_set
        self._is_shared = True
        self._written: set[_Entry] = set()
        self._rewritten_at: int | None = None
        self._read_for: list[Peer] | None = None
        self._elsewhere: list[Visitor] = []

    def unshared(self) -> list[Visitor] | None:
        """This worker's visitors, if the others cannot get them from Redis."""
        return None if self._is_shared else self.local()

    async def publish(self) -> None:
        if not settings.REDIS_URL:
            return
        visitors, now = self.local(), timestamps.monotonic_ms()
        counts = Counter(visitor for visitor in visitors if self._has_set(visitor.room))
        entries = {
            (visitor, number) for visitor, count in counts.items() for number in range(count)
        }
        if is_rewrite := self._rewritten_at is None or now - self._rewritten_at > _REWRITE_AFTER_MS:
            self._rewritten_at = now
        pipeline = redis_client.client().pipeline(transaction=False)
        key = snapshot_key(self._worker_id)
        pipeline.exists(key)
        pipeline.set(key, json.dumps(visitors), px=_SNAPSHOT_TTL_MS)
        for visitor, number in self._written - entries:
            pipeline.srem(_set_key(visitor.room), self._member(visitor, number))
        for visitor, number in entries if is_rewrite else entries - self._written:
            pipeline.sadd(_set_key(visitor.room), self._member(visitor, number))
            pipeline.pexpire(_set_key(visitor.room), _SET_TTL_MS)
        try:
            was_kept, *_ = await pipeline.execute()
        except redis_client.UNAVAILABLE:
            # Any part of it may have been written.
            self._written |= entries
            self._is_shared, self._rewritten_at = False, None
            return
        self._written, self._is_shared = entries, bool(was_kept or is_rewrite)
        if not self._is_shared:
            # Redis has restarted, and lost the rooms' sets.
            self._rewritten_at = None

    async def in_rooms(
        self, keys: Collection[str], peers: list[Peer]
    ) -> dict[str, list[Visitor]] | None:
        """Who is in each of these rooms, on any worker. None if that cannot be known just now."""
        visitors = [*self.local(), *_carried_by(peers)]
        if keys and (in_redis := {peer.name for peer in peers if peer.visitors is None}):
            sets = map(_set_key, keys)
            try:
                members = await redis_client.client().execute_command("SUNION", *sets)  # type: ignore[no-untyped-call]
            except redis_client.UNAVAILABLE:
                return None
            for worker_id, _number, *fields in map(json.loads, members):
                if worker_id in in_redis:
                    visitors.append(Visitor(*fields))
        found: dict[str, list[Visitor]] = {key: [] for key in keys}
        for visitor in visitors:
            if visitor.room in found:
                found[visitor.room].append(visitor)
        return found

    async def everyone(self, peers: list[Peer]) -> list[Visitor] | None:
        """The visitors of this worker and of its peers. None if some cannot be known just now."""
        # Each heartbeat makes a new list of peers, so their visitors are read once for each.
        if self._read_for is not peers:
            if (elsewhere := await self.of(peers)) is None:
                return None
            self._read_for, self._elsewhere = peers, elsewhere
        return [*self.local(), *self._elsewhere]

    async def of(self, peers: list[Peer]) -> list[Visitor] | None:
        """The last known visitors of these workers. None if some cannot be known just now."""
        found = _carried_by(peers)
        if keys := [snapshot_key(peer.name) for peer in peers if peer.visitors is None]:
            try:
                snapshots = await redis_client.client().mget(keys)
            except redis_client.UNAVAILABLE:
                return None
            for snapshot in snapshots:
                if snapshot is None:
                    return None
                found += [Visitor(*fields) for fields in json.loads(snapshot)]
                # A worker's worth at a time, so that moves are read in between.
                await asyncio.sleep(0)
        return found

    async def is_any_publishing(self, peers: list[Peer]) -> bool:
        """Whether any of them has published just now, which a worker does after a heartbeat."""
        pipeline = redis_client.client().pipeline(transaction=False)
        for peer in peers:
            pipeline.pttl(snapshot_key(peer.name))
        try:
            return any(ttl > _SNAPSHOT_TTL_MS - _FRESH_FOR_MS for ttl in await pipeline.execute())
        except redis_client.UNAVAILABLE:
            return False

    def _member(self, visitor: Visitor, number: int) -> str:
        return json.dumps([self._worker_id, number, *visitor])


def _carried_by(peers: list[Peer]) -> list[Visitor]:
    return [Visitor(*fields) for peer in peers for fields in peer.visitors or ()]
