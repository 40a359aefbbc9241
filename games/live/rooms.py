"""The sockets at each table in this process. Each gets every event once, in order."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from games.models import Game, Seat
from games.play.events import GameEvent, load_events
from games.play.presence import Visitor
from kropki import Colour
from kropki.serial import Json
from realtime.consumer import BaseConsumer, encode_json
from runtime import database

MAX_WATCHERS_NAMED = 20
_SPECTATOR_BATCH_SIZE = 16
_PLAYERS_HEAD_START_SECONDS = 0.005


class Broadcast(NamedTuple):
    """An event with its message, which is written once for all who follow the game."""

    event: GameEvent
    text: str

    @classmethod
    def of(cls, event: GameEvent) -> "Broadcast":
        return cls(event, encode_json({"type": "event", **event}))


class _SeatStatus(NamedTuple):
    nick: str | None = None
    is_bot: bool | None = None
    away_since: int | None = None


class TableSubscriber(BaseConsumer):
    game_id = ""
    seq = 0
    """The last event that was sent to it."""

    @cached_property
    def visitor(self) -> Visitor:
        """Kept, since every heartbeat asks each of thousands of sockets several times."""
        return super().visitor

    def deauthenticate(self) -> None:
        super().deauthenticate()
        vars(self).pop("visitor", None)

    async def forward(self, events: list[Broadcast]) -> None:
        raise NotImplementedError

    async def show_presence(self, presence: Json) -> None:
        raise NotImplementedError


class Rooms:
    def __init__(self) -> None:
        self.subscribers: dict[str, set[TableSubscriber]] = {}

    def join(self, subscriber: TableSubscriber) -> None:
        self.subscribers.setdefault(subscriber.game_id, set()).add(subscriber)

    def leave(self, subscriber: TableSubscriber) -> None:
        room = self.subscribers.get(subscriber.game_id, set())
        room.discard(subscriber)
        if not room:
            self.subscribers.pop(subscriber.game_id, None)

    async def deliver(self, game_id: str, events: list[GameEvent]) -> None:
        """Forwards events that may come late, twice or after a gap."""
        await _forward(self.subscribers.get(game_id, ()), events)
        await self._fill_up_to(game_id, events[-1]["seq"])

    async def catch_up(self, is_committing: Callable[[str], bool]) -> None:
        """Finds lost events with one query for the whole process."""
        if self.subscribers:
            for game_id, seq in await database.read(_latest_seqs, list(self.subscribers)):
                # An event that is about to be acknowledged is not lost, and should not come first.
                if not is_committing(game_id):
                    await self._fill_up_to(game_id, seq)

    async def show_presence(self, game_ids: Collection[str], visitors: list[Visitor]) -> None:
        # Nicks are not the visitors', because a socket keeps the nick that it was opened with.
        seats = await database.read(_seats_of, game_ids)
        by_game: defaultdict[str | None, list[Visitor]] = defaultdict(list)
        for visitor in visitors:
            by_game[visitor.game_id].append(visitor)
        for game_id in game_ids:
            presence = _presence(by_game[game_id], seats[game_id])
            for subscriber in list(self.subscribers.get(game_id, ())):
                await subscriber.show_presence(presence)

    async def _fill_up_to(self, game_id: str, seq: int) -> None:
        if behind := [each for each in self.subscribers.get(game_id, ()) if each.seq < seq]:
            after = min(subscriber.seq for subscriber in behind)
            events = await database.read(load_events, game_id, after, seq)
            await _forward(behind, events)


async def _forward(subscribers: Iterable[TableSubscriber], events: list[GameEvent]) -> None:
    """Sends events to the players first, then to spectators in batches, yielding in between."""
    broadcasts = [*map(Broadcast.of, events)]
    spectators = 0
    for subscriber in sorted(subscribers, key=lambda subscriber: subscriber.colour is None):
        if subscriber.colour is None:
            if spectators % _SPECTATOR_BATCH_SIZE == 0:
                await asyncio.sleep(_PLAYERS_HEAD_START_SECONDS if spectators == 0 else 0)
            spectators += 1
        await subscriber.forward(broadcasts)


def _latest_seqs(game_ids: list[str]) -> list[tuple[str, int]]:
    return list(Game.objects.filter(pk__in=game_ids).values_list("pk", "seq"))


def _seats_of(game_ids: Collection[str]) -> defaultdict[str, dict[str, _SeatStatus]]:
    """Maps a game's id to its seats, by colour."""
    seats: defaultdict[str, dict[str, _SeatStatus]] = defaultdict(dict)
    columns = "game", "colour", "user__nick", "user__is_bot", "away_since", "ended_at"
    for row in Seat.objects.filter(game__in=game_ids).values_list(*columns):
        game_id, colour, nick, is_bot, away_since, ended_at = row
        seats[game_id][colour] = _SeatStatus(nick, is_bot, None if ended_at else away_since)
    return seats


def _presence(visitors: list[Visitor], seats: dict[str, _SeatStatus]) -> Json:
    spectators = [visitor.nick for visitor in visitors if not visitor.colour]
    nicks = sorted({nick for nick in spectators if nick})
    is_here = {side: any(visitor.colour == side for visitor in visitors) for side in Colour}
    players = {side: seats.get(side, _SeatStatus()) for side in Colour}
    bots = {each.nick for each in visitors if each.is_bot}
    bots |= {seat.nick for seat in seats.values() if seat.is_bot}
    named = dict.fromkeys([*(seat.nick for seat in players.values()), *nicks[:MAX_WATCHERS_NAMED]])
    return {
        **{side.value: is_here[side] for side in Colour},
        "watching": len(nicks) + spectators.count(None),
        "watchers": nicks[:MAX_WATCHERS_NAMED],
        "away_since": {
            side: None if is_here[side] else players[side].away_since for side in Colour
        },
        "nicks": {side: players[side].nick for side in Colour},
        "bots": [nick for nick in named if nick in bots],
    }
