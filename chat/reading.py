"""Which lines of a room each reader sees."""

from collections.abc import Set
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from accounts.models import Relationship
from chat.models import Line, room_columns
from games.models import Game
from kropki.serial import Json
from runtime import timestamps

MAX_LINES_SHOWN = 100
# Longer than any transaction, so that a change that commits late is still seen.
_CHANGE_WINDOW = timedelta(seconds=10)


class Reader(NamedTuple):
    user_id: int | None
    is_player: bool


def lines_for(name: str | None, readers: Set[Reader]) -> dict[Reader, list[Json]]:
    """Maps each reader to the latest lines that they may see in a room."""
    room = Line.objects.filter(**room_columns(name), is_removed=False).select_related("author")
    everyones = players = list(room.order_by("-id")[:MAX_LINES_SHOWN])
    if everyones and name and Game.objects.running().filter(pk=name).exists():
        players = list(room.exclude(colour="").order_by("-id")[:MAX_LINES_SHOWN])
    serialized = {line.pk: _line_json(line) for line in everyones + players}
    user_ids = [reader.user_id for reader in readers if reader.user_id and serialized]
    blocked = Relationship.objects.by_owner(Relationship.Kind.BLOCKS, user_ids)
    return {
        reader: [
            serialized[line.pk]
            for line in reversed(players if reader.is_player else everyones)
            if line.author_id not in blocked[reader.user_id]
        ]
        for reader in readers
    }


def can_see(line: Line, user_id: int) -> bool:
    """Whether a user may read a line, given that they know the address of its game."""
    game = line.game
    is_hidden = game and not game.ended_at and not line.colour and game.colour_of(user_id)
    return not (line.is_removed or is_hidden)


def recent_changes() -> set[tuple[str | None, int, datetime]]:
    """Returns the room, the line's id and the time of each recent post or removal."""
    changed = Line.objects.filter(changed_at__gte=timezone.now() - _CHANGE_WINDOW)
    rows = changed.values_list("game", "room", "pk", "changed_at")
    return {(room or game_id, pk, changed_at) for game_id, room, pk, changed_at in rows}


def _line_json(line: Line) -> Json:
    return {
        "id": line.pk,
        "nick": line.author.nick,
        "bot": line.author.is_bot,
        "colour": line.colour or None,
        "text": line.text,
        "at": timestamps.from_datetime(line.sent_at),
    }
