"""A game's table and its chat. Its numbered messages are the game's events."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import Self

from django.dispatch import receiver

from chat.access import Audience, register
from chat.models import Line
from chat.refusals import ChatRefusal
from chat.services import delete_with, line_stored
from games import notifications
from games.live.services import clocks, committer, computer
from games.live.table_presence import Attendance
from games.models import Game
from games.play import state_cache
from games.play.events import GameEvent, load_events
from games.play.presence import TABLE_KIND, room_of
from games.play.previews import live_count
from games.play.wire import LiveCount
from games.signals import events_committed
from kropki import Colour
from realtime.numbered import NumberedConsumer, NumberedRoom
from realtime.relay import relay
from realtime.rooms import split_key
from realtime.visitors import Visitor
from runtime import database


class TableRoom(NumberedRoom[NumberedConsumer]):
    kind = TABLE_KIND
    message_type = "event"
    shows_presence = True
    _count: asyncio.Task[LiveCount] | None = None
    _counted_seq = -1

    async def count_at(self, seq: int) -> LiveCount:
        """The count after that event or a later one. It is worked out once for all who ask."""
        if self._count is None or self._counted_seq < seq:
            self._count = asyncio.create_task(database.read(live_count, self.id))
            self._counted_seq = seq
        try:
            return await self._count
        except database.UNAVAILABLE:
            self._count = None
            raise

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
        by_game = {room.id: present for room, present in visitors.items()}
        attendance = await database.read(Attendance, by_game)
        for room in visitors:
            sockets = [(socket, socket.user_id) for socket in room.sockets]
            messages = attendance.seen_by(room.id, {user_id for _, user_id in sockets})
            for socket, user_id in sockets:
                await socket.send_if_changed(messages[user_id])


@receiver(events_committed)
def _on_events_committed(events: dict[str, list[GameEvent]], **signal: object) -> None:
    relay.call_on_loop(_publish, events)


def _publish(events_by_game: dict[str, list[GameEvent]]) -> None:
    for game_id, events in events_by_game.items():
        committer.after_acknowledgement(game_id, partial(TableRoom.publish, game_id, events))
        clocks.on_published(game_id, events)


def _table_audience(game_id: str) -> Audience | None:
    game = Game.objects.played_here().filter(pk=game_id)
    columns = "seats__user", "seats__colour", "computer", "ended_at", "has_pupil"
    if not (seats := game.values_list(*columns)):
        return None
    players = {user_id: colour for user_id, colour, *_ in seats if user_id}
    *_, computer_colour, ended_at, has_pupil = seats[0]
    classroom = game.with_players().get().classroom() if has_pupil else None
    if has_pupil and not classroom:
        return None
    refusal = ChatRefusal("no-chat") if computer_colour else None
    return Audience(
        players,
        hides_spectators=not ended_at,
        refusal_to_write=lambda author: refusal,
        classroom=classroom,
    )


@receiver(line_stored)
def _tell_opponent(line: Line, **signal: object) -> None:
    kind, game_id = split_key(line.chat_id)
    if kind == TABLE_KIND and line.colour:
        notifications.tell_of_chat(game_id, Colour(line.colour), line.command)


register(TABLE_KIND, _table_audience)
delete_with(Game, lambda game: room_of(game.pk))
