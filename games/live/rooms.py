"""The sockets at each table in this process. Each gets every event once, in order."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from games.live import database
from games.live.sockets import Socket, encoded
from games.models import Event, Game, Seat
from games.services.heartbeat import Attendance, Visitor
from kropki import Colour
from kropki.serial import Json

MOST_WATCHERS_NAMED = 20
_SPECTATORS_AT_ONCE = 16
_PLAYERS_HEAD_START = 0.005


class Broadcast(NamedTuple):
    """An event with its message, which is written once for all who follow the game."""

    event: Json
    text: str

    @classmethod
    def of(cls, event: Json) -> "Broadcast":
        return cls(event, encoded({"type": "event", **event}))


class Follower(Socket):
    game_id = ""
    seq = 0
    """The last event that was sent to it."""

    async def forward(self, events: list[Broadcast]) -> None:
        raise NotImplementedError

    async def show_presence(self, presence: Json) -> None:
        raise NotImplementedError


class Rooms:
    def __init__(self) -> None:
        self.followers: dict[str, set[Follower]] = {}

    def join(self, follower: Follower) -> None:
        self.followers.setdefault(follower.game_id, set()).add(follower)

    def leave(self, follower: Follower) -> None:
        room = self.followers.get(follower.game_id, set())
        room.discard(follower)
        if not room:
            self.followers.pop(follower.game_id, None)

    async def deliver(self, game_id: str, events: list[Json]) -> None:
        """Forwards events that may come late, twice or after a gap."""
        await _forward(self.followers.get(game_id, ()), events)
        await self._fill_up_to(game_id, events[-1]["seq"])

    async def catch_up(self, is_committing: Callable[[str], bool]) -> None:
        """Finds lost events with one query for the whole process."""
        if self.followers:
            for game_id, seq in await database.read(_latest_seqs, list(self.followers)):
                # An event that is about to be acknowledged is not lost, and should not come first.
                if not is_committing(game_id):
                    await self._fill_up_to(game_id, seq)

    async def show_presence(self, attendance: Attendance) -> None:
        if not (game_ids := list(self.followers)):
            return
        # Not from the visitors, because a socket keeps the nick that it was opened with.
        nicks = await database.read(_players_nicks, game_ids)
        by_game: defaultdict[str | None, list[Visitor]] = defaultdict(list)
        for visitor in attendance.visitors:
            by_game[visitor.game_id].append(visitor)
        for game_id in game_ids:
            presence = _presence(by_game[game_id]) | {
                "away_since": {side: attendance.away_since.get((game_id, side)) for side in Colour},
                "nicks": {side: nicks.get((game_id, side)) for side in Colour},
            }
            for follower in list(self.followers.get(game_id, ())):
                await follower.show_presence(presence)

    async def _fill_up_to(self, game_id: str, seq: int) -> None:
        if behind := [each for each in self.followers.get(game_id, ()) if each.seq < seq]:
            after = min(follower.seq for follower in behind)
            events = await database.read(Event.between, game_id, after, seq)
            await _forward(behind, events)


async def _forward(followers: Iterable[Follower], events: list[Json]) -> None:
    """To the players first. A crowd gets it a few at a time, so that moves are read in between."""
    broadcasts = [*map(Broadcast.of, events)]
    spectators = 0
    for follower in sorted(followers, key=lambda follower: follower.colour is None):
        if follower.colour is None:
            if spectators % _SPECTATORS_AT_ONCE == 0:
                await asyncio.sleep(_PLAYERS_HEAD_START if spectators == 0 else 0)
            spectators += 1
        await follower.forward(broadcasts)


def _latest_seqs(game_ids: list[str]) -> list[tuple[str, int]]:
    return list(Game.objects.filter(pk__in=game_ids).values_list("pk", "seq"))


def _players_nicks(game_ids: list[str]) -> dict[tuple[str, str], str | None]:
    seats = Seat.objects.filter(game__in=game_ids).values_list("game", "colour", "user__nick")
    return {(game_id, colour): nick for game_id, colour, nick in seats}


def _presence(visitors: list[Visitor]) -> Json:
    onlookers = [visitor.nick for visitor in visitors if not visitor.colour]
    nicks = sorted({nick for nick in onlookers if nick})
    return {
        **{side: any(visitor.colour == side for visitor in visitors) for side in Colour},
        "watching": len(nicks) + onlookers.count(None),
        "watchers": nicks[:MOST_WATCHERS_NAMED],
    }
