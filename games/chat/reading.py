"""Which lines of a room each reader sees."""

from collections.abc import Set
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from games import instants
from games.chat.models import Line
from games.models import Game
from kropki.serial import Json

LINES_SHOWN = 100
# Longer than any transaction, so that a change that commits late is still seen.
_RECENT = timedelta(seconds=10)


class Reader(NamedTuple):
    user_id: int | None
    is_player: bool


def lines_for(game_id: str | None, readers: Set[Reader]) -> dict[Reader, list[Json]]:
    room = Line.objects.filter(game=game_id, is_removed=False).select_related("author")
    everyones = players = list(room.order_by("-id")[:LINES_SHOWN])
    if everyones and game_id and Game.objects.running().filter(pk=game_id).exists():
        players = list(room.exclude(colour="").order_by("-id")[:LINES_SHOWN])
    shown = {False: [*map(_json, everyones[::-1])], True: [*map(_json, players[::-1])]}
    return {reader: shown[reader.is_player] for reader in readers}


def recent_changes() -> set[tuple[str | None, int, datetime]]:
    changed = Line.objects.filter(changed_at__gte=timezone.now() - _RECENT)
    return set(changed.values_list("game", "pk", "changed_at"))


def _json(line: Line) -> Json:
    return {
        "id": line.pk,
        "nick": line.author.nick,
        "colour": line.colour or None,
        "text": line.text,
        "at": instants.of(line.sent_at),
    }
