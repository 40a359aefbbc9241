"""Shares who is connected to each worker, through Redis.

A worker keeps one snapshot there for the leader, and a set for each table that it has sockets at.
So only the leader reads anything that grows with the site. While Redis is down, a worker's
heartbeat carries its visitors instead.
"""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Any

from django.conf import settings

from games.play.presence import Visitor
from realtime.workers import Peer
from runtime import redis_client, timestamps

# Long enough for the leader to learn who was connected to a worker that has died.
_SNAPSHOT_TTL_MS = 30_000
_FRESH_FOR_MS = 3000
# A table's set is written only when it changes, and all of them again before they expire.
_TABLE_TTL_MS = 300_000
_REWRITE_AFTER_MS = 120_000

_Entry = tuple[Visitor, int]
"""A visitor with a number, which tells apart sockets that are alike."""


def snapshot_key(worker_id: str) -> str:
    return f"kropki:visitors:{worker_id}"


def _table_key(game_id: str | None) -> str:
    return f"kropki:table:{game_id}"


class VisitorStore:
    def __init__(self, worker_id: str, local: Callable[[], list[Visitor]]) -> None:
        self._worker_id, self.local = worker_id, local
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
        counts = Counter(visitor for visitor in visitors if visitor.game_id)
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
            pipeline.srem(_table_key(visitor.game_id), self._member(visitor, number))
        for visitor, number in entries if is_rewrite else entries - self._written:
            pipeline.sadd(_table_key(visitor.game_id), self._member(visitor, number))
            pipeline.pexpire(_table_key(visitor.game_id), _TABLE_TTL_MS)
        try:
            was_kept, *_ = await pipeline.execute()
        except redis_client.UNAVAILABLE:
            # Any part of it may have been written.
            self._written |= entries
            self._is_shared, self._rewritten_at = False, None
            return
        self._written, self._is_shared = entries, bool(was_kept or is_rewrite)
        if not self._is_shared:
            # Redis has restarted, and lost the tables' sets.
            self._rewritten_at = None

    async def at_tables(self, game_ids: Collection[str], peers: list[Peer]) -> list[Visitor] | None:
        """Who is at these tables, on any worker. None if that cannot be known just now."""
        if not game_ids:
            return []
        found = [*self.local(), *_carried_by(peers)]
        if in_redis := {peer.name for peer in peers if peer.visitors is None}:
            keys = map(_table_key, game_ids)
            try:
                members = await redis_client.client().execute_command("SUNION", *keys)  # type: ignore[no-untyped-call]
            except redis_client.UNAVAILABLE:
                return None
            for worker_id, _number, *fields in map(json.loads, members):
                if worker_id in in_redis:
                    found.append(Visitor(*fields))
        return [visitor for visitor in found if visitor.game_id in game_ids]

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
                found += _decoded(json.loads(snapshot))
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
    return _decoded(fields for peer in peers for fields in peer.visitors or ())


def _decoded(stored: Iterable[list[Any]]) -> list[Visitor]:
    return [Visitor(*fields) for fields in stored]
