"""Replaces a finished game's rows of events with one packed row. `events` reads both alike."""

from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from games.models import Event, Game, PackedEvents
from games.play import columns
from games.play.events import unpack

PACKED_AFTER = timedelta(minutes=10)
"""Until then its players come back for its last events, which are cheaper to read from rows."""

_COLUMNS = ("seq", "version", "data", "command")


class CannotPack(Exception):
    pass


class Pack(NamedTuple):
    game_id: str
    data: bytes
    # Of the rows that it replaces.
    last_seq: int
    rows: int


def games_with_rows(after: str, limit: int) -> list[str]:
    """The next ids in order. Packed games have no rows, so this does not read the history."""
    ids = Event.objects.filter(game__gt=after).values_list("game_id", flat=True)
    return list(ids.order_by("game_id").distinct()[:limit])


def due_among(game_ids: list[str]) -> list[str]:
    ended = Game.objects.filter(pk__in=game_ids, ended_at__lt=timezone.now() - PACKED_AFTER)
    return list(ended.order_by("pk").values_list("pk", flat=True))


def count_unpacked() -> int:
    """Reads every game's row, so it is only for telling of a backlog."""
    return Game.objects.finished().played_here().filter(packed=None).count()


def prepare(game_id: str) -> Pack | None:
    """Does the slow part with no lock held. Returns None if the game has no rows."""
    rows = list(Event.objects.filter(game=game_id).order_by("seq").values_list(*_COLUMNS))
    if not rows:
        return None
    earlier = PackedEvents.objects.filter(game=game_id).first()
    packed = zip(*unpack(earlier, *_COLUMNS), strict=True) if earlier else ()
    by_seq = {event[0]: event for event in (*packed, *rows)}
    if [*by_seq] != [*range(1, len(by_seq) + 1)]:
        raise CannotPack("Some of its events are missing.")
    lists = [*map(list, zip(*by_seq.values(), strict=True))]
    data = columns.pack(dict(zip(_COLUMNS, lists, strict=True)))
    if columns.unpack(data, *_COLUMNS) != lists:
        raise CannotPack("Its events would not read back the same.")
    return Pack(game_id, data, last_seq=rows[-1][0], rows=len(rows))


@transaction.atomic
def store(pack: Pack) -> bool:
    """Returns False if another worker has packed the game since `prepare`."""
    deleted, _ = Event.objects.filter(game=pack.game_id, seq__lte=pack.last_seq).delete()
    if deleted != pack.rows:
        transaction.set_rollback(True)
        return False
    PackedEvents.objects.bulk_create(
        [PackedEvents(game_id=pack.game_id, data=pack.data)],
        update_conflicts=True,
        update_fields=["version", "data"],
        unique_fields=["game"],
    )
    return True
