"""Keeps games' clocks fair: reports outages, gives their time back, and ends overdue games."""

from collections.abc import Iterator

from games.play import downtime, timeouts
from games.play.events import GameEvent
from games.play.presence import TABLE_KIND
from realtime.hub import hub
from realtime.rooms import kinds, split_key
from realtime.workers import HEARTBEAT_TIMEOUT_MS, Peer
from runtime import database, timestamps

# Few, since each may have to be replayed, and on SQLite moves wait for the same thread.
_GAMES_PER_TRANSACTION = 8
# A turn that takes longer than this to be committed and sent counts as an outage of its game.
_MAX_DELIVERY_MS = 2000


def local_games() -> list[str]:
    """The ids of the games that have a socket on this worker."""
    return list(kinds[TABLE_KIND].opened)


class Clocks:
    def __init__(self) -> None:
        self._blocked_since: dict[str, int] = {}
        self._refunded_outage_id = 0

    def health_problem(self) -> str | None:
        """There is one if the database refused a command, and has not written to its game since."""
        return "refusing moves" if self._blocked_since else None

    async def before_commit(self) -> None:
        await hub.heartbeat.beat_if_overdue()

    def on_blocked(self, game_id: str, since: int) -> None:
        hub.heartbeat.report_gap([game_id], self._blocked_since.setdefault(game_id, since))

    def on_unblocked(self, game_id: str) -> None:
        self._blocked_since.pop(game_id, None)

    def on_published(self, game_id: str, events: list[GameEvent]) -> None:
        last = events[-1]
        starts_a_turn = last["seq"] == last["position"]
        if starts_a_turn and timestamps.now_ms() - last["at"] > _MAX_DELIVERY_MS:
            hub.heartbeat.report_gap([game_id], last["at"])

    # Jobs.

    async def refund_local_games(self) -> None:
        """Shows the people at this worker's tables their time, and retries the blocked games."""
        if self._blocked_since:
            await hub.heartbeat.beat_if_overdue()
        for chunk in _chunks(list(self._blocked_since)):
            still_blocked = set(chunk)
            try:
                still_blocked = await database.write(timeouts.refund_downtime, chunk)
            finally:
                for game_id in set(chunk) - still_blocked:
                    self.on_unblocked(game_id)
                for game_id in still_blocked & self._blocked_since.keys():
                    self.on_blocked(game_id, self._blocked_since[game_id])
        latest_id = await database.read(downtime.latest_outage_id)
        if latest_id != self._refunded_outage_id:
            skipped: set[str] = set()
            owed = await database.read(downtime.games_owed_time, local_games())
            for chunk in _chunks(owed):
                skipped |= await database.write(timeouts.refund_downtime, chunk)
            if not skipped:
                self._refunded_outage_id = latest_id

    async def end_overdue_games(self) -> None:
        heartbeat = hub.heartbeat
        while heartbeat.lost_peers:
            await self._report_lost(heartbeat.lost_peers[0])
            del heartbeat.lost_peers[0]
        await heartbeat.beat_if_overdue()
        if heartbeat.lost_peers or not heartbeat.cluster.is_leader:
            return
        judged_until = heartbeat.cluster.judged_until
        for chunk in _chunks(await database.read(timeouts.overdue_games, judged_until)):
            # The system's clock may have been set back since.
            judged_until = min(judged_until, timestamps.now_ms())
            await database.write(timeouts.end_if_overdue, chunk, judged_until)

    async def _report_lost(self, peer: Peer) -> None:
        """Reports an outage for a dead worker's players who are not back, and all short of time."""
        # Anyone may have been connecting to it, and so be in none of its lists.
        soon = timestamps.now_ms() + timeouts.SWEEP_GRACE_MS + HEARTBEAT_TIMEOUT_MS
        affected = set(await database.read(timeouts.overdue_games, soon))
        seats = {(each.room, each.role) for each in await hub.visitors.of([peer]) or ()}
        tables = {room for room, role in seats if role and split_key(room)[0] == TABLE_KIND}
        back = await hub.visitors.in_rooms(tables, hub.heartbeat.cluster.peers) or {}
        seats -= {(room, each.role) for room in back for each in back[room]}
        affected |= {split_key(room)[1] for room, role in seats if role and room in tables}
        if affected:
            hub.heartbeat.report_gap(affected, peer.seen_at)


def _chunks(game_ids: list[str]) -> Iterator[list[str]]:
    for start in range(0, len(game_ids), _GAMES_PER_TRANSACTION):
        yield game_ids[start : start + _GAMES_PER_TRANSACTION]
