"""Keeps games' clocks fair: reports outages, gives their time back, and ends overdue games."""

from collections.abc import Callable, Collection, Iterator

from games.play import downtime, timeouts
from games.play.events import GameEvent
from realtime.heartbeat import Heartbeat
from realtime.visitors import VisitorStore
from realtime.workers import HEARTBEAT_TIMEOUT_MS, Peer
from runtime import database, timestamps

# Few, since each may have to be replayed, and on SQLite moves wait for the same thread.
_GAMES_PER_TRANSACTION = 8
# A turn that takes longer than this to be committed and sent counts as an outage of its game.
_MAX_DELIVERY_MS = 2000


class Clocks:
    def __init__(
        self,
        heartbeat: Heartbeat,
        visitors: VisitorStore,
        local_games: Callable[[], Collection[str]],
    ) -> None:
        """`local_games` gives the ids of the games that have a socket on this worker."""
        self._heartbeat, self._visitors, self._local_games = heartbeat, visitors, local_games
        self._blocked_since: dict[str, int] = {}
        self._refunded_outage_id = 0

    @property
    def has_blocked_games(self) -> bool:
        """Whether the database refused a command, and has not written to its game since."""
        return bool(self._blocked_since)

    async def before_commit(self) -> None:
        await self._heartbeat.beat_if_overdue()

    def on_blocked(self, game_id: str, since: int) -> None:
        self._heartbeat.report_outage([game_id], self._blocked_since.setdefault(game_id, since))

    def on_unblocked(self, game_id: str) -> None:
        self._blocked_since.pop(game_id, None)

    def on_published(self, game_id: str, events: list[GameEvent]) -> None:
        last = events[-1]
        starts_a_turn = last["seq"] == last["position"]
        if starts_a_turn and timestamps.now_ms() - last["at"] > _MAX_DELIVERY_MS:
            self._heartbeat.report_outage([game_id], last["at"])

    # Jobs.

    async def refund_local_games(self) -> None:
        """Shows the people at this worker's tables their time, and retries the blocked games."""
        if self._blocked_since:
            await self._heartbeat.beat_if_overdue()
        for chunk in _chunks(list(self._blocked_since)):
            still_blocked = set(chunk)
            try:
                still_blocked = await database.write(timeouts.refund_downtime, chunk)
            finally:
                for game_id in set(chunk) - still_blocked:
                    self.on_unblocked(game_id)
                for game_id in still_blocked & self._blocked_since.keys():
                    self.on_blocked(game_id, self._blocked_since[game_id])
        latest_id = self._heartbeat.cluster.latest_outage_id
        if latest_id != self._refunded_outage_id:
            skipped: set[str] = set()
            owed = await database.read(downtime.games_owed_time, list(self._local_games()))
            for chunk in _chunks(owed):
                skipped |= await database.write(timeouts.refund_downtime, chunk)
            if not skipped:
                self._refunded_outage_id = latest_id

    async def end_overdue_games(self) -> None:
        heartbeat = self._heartbeat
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
        if stranded := await self._visitors.of([peer]):
            seats = {(each.game_id, each.colour) for each in stranded if each.colour}
            game_ids = {game_id for game_id, _ in seats if game_id}
            back = await self._visitors.at_tables(game_ids, self._heartbeat.cluster.peers)
            seats -= {(each.game_id, each.colour) for each in back or ()}
            affected |= {game_id for game_id, _ in seats if game_id}
        if affected:
            self._heartbeat.report_outage(affected, peer.seen_at)


def _chunks(game_ids: list[str]) -> Iterator[list[str]]:
    for start in range(0, len(game_ids), _GAMES_PER_TRANSACTION):
        yield game_ids[start : start + _GAMES_PER_TRANSACTION]
