"""A game's table and its chat. Its numbered messages are the game's events."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import partial
from typing import NamedTuple, Self

from django.dispatch import receiver

from chat.access import Audience, register
from chat.models import Line
from chat.services import delete_with, line_stored
from games import notifications
from games.live.services import clocks, committer, computer
from games.live.wire import Presence
from games.models import Game, Seat
from games.play import state_cache
from games.play.events import GameEvent, load_events
from games.play.presence import TABLE_KIND, room_of
from games.signals import events_committed
from kropki import Colour
from realtime.numbered import NumberedConsumer, NumberedRoom
from realtime.relay import relay
from realtime.rooms import split_key
from realtime.visitors import Visitor
from runtime import database

MAX_WATCHERS_NAMED = 20


class _SeatStatus(NamedTuple):
    nick: str | None = None
    is_bot: bool | None = None
    away_since: int | None = None


class TableRoom(NumberedRoom[NumberedConsumer]):
    kind = TABLE_KIND
    message_type = "event"
    shows_presence = True

    @classmethod
    def latest_seqs(cls, room_ids: list[str]) -> dict[str, int]:
        return dict(Game.objects.filter(pk__in=room_ids).values_list("pk", "seq"))

    def load(self, after: int, up_to: int) -> list[GameEvent]:
        return load_events(self.id, after, up_to)

    @property
    def is_about_to_publish(self) -> bool:
        # An event must not overtake the acknowledgement of its command.
        return committer.has_commands_for(self.id)

    @classmethod
    def on_published(cls, room_id: str, messages: list[GameEvent]) -> None:
        state_cache.advance(room_id, messages)
        super().on_published(room_id, messages)
        computer.on_game_changed(room_id)

    @classmethod
    async def show_presence(cls, visitors: Mapping[Self, list[Visitor]]) -> None:
        # Nicks are not the visitors', because a socket keeps the nick that it was opened with.
        seats = await database.read(_seats_of, [room.id for room in visitors])
        for room, present in visitors.items():
            await room.send_if_changed(_presence(present, seats[room.id]))


@receiver(events_committed)
def _on_events_committed(events: dict[str, list[GameEvent]], **signal: object) -> None:
    relay.call_on_loop(_publish, events)


def _publish(events_by_game: dict[str, list[GameEvent]]) -> None:
    for game_id, events in events_by_game.items():
        committer.after_acknowledgement(game_id, partial(TableRoom.publish, game_id, events))
        clocks.on_published(game_id, events)


def _seats_of(game_ids: Collection[str]) -> defaultdict[str, dict[str, _SeatStatus]]:
    """Maps a game's id to its seats, by colour."""
    seats: defaultdict[str, dict[str, _SeatStatus]] = defaultdict(dict)
    columns = "game", "colour", "user__nick", "user__is_bot", "away_since", "ended_at"
    for row in Seat.objects.filter(game__in=game_ids).values_list(*columns):
        game_id, colour, nick, is_bot, away_since, ended_at = row
        seats[game_id][colour] = _SeatStatus(nick, is_bot, None if ended_at else away_since)
    return seats


def _presence(visitors: list[Visitor], seats: dict[str, _SeatStatus]) -> Presence:
    spectators = [visitor.nick for visitor in visitors if not visitor.role]
    nicks = sorted({nick for nick in spectators if nick})
    roles = {visitor.role for visitor in visitors}
    is_blue_here, is_red_here = Colour.BLUE in roles, Colour.RED in roles
    blue, red = (seats.get(side, _SeatStatus()) for side in Colour)
    bots = {each.nick for each in visitors if each.is_bot}
    bots |= {seat.nick for seat in seats.values() if seat.is_bot}
    named = dict.fromkeys([blue.nick, red.nick, *nicks[:MAX_WATCHERS_NAMED]])
    return {
        "type": "presence",
        "blue": is_blue_here,
        "red": is_red_here,
        "watching": len(nicks) + spectators.count(None),
        "watchers": nicks[:MAX_WATCHERS_NAMED],
        "away_since": {
            "blue": None if is_blue_here else blue.away_since,
            "red": None if is_red_here else red.away_since,
        },
        "nicks": {"blue": blue.nick, "red": red.nick},
        "bots": [nick for nick in named if nick and nick in bots],
    }


def _table_audience(game_id: str) -> Audience | None:
    game = Game.objects.played_here().filter(pk=game_id)
    if not (seats := game.values_list("seats__user", "seats__colour", "ended_at")):
        return None
    players = {user_id: colour for user_id, colour, _ in seats if user_id}
    return Audience(players, hides_spectators=not any(ended_at for *_, ended_at in seats))


@receiver(line_stored)
def _tell_opponent(line: Line, **signal: object) -> None:
    kind, game_id = split_key(line.chat_id)
    if kind == TABLE_KIND and line.colour:
        notifications.tell_of_chat(game_id, Colour(line.colour), line.command)


register(TABLE_KIND, _table_audience)
delete_with(Game, lambda game: room_of(game.pk))
