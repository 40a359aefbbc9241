"""Since when each player has been away from their table."""

from collections.abc import Collection
from typing import NamedTuple

from django.db import transaction

from games.models import Seat
from realtime.rooms import room_key
from realtime.visitors import Visitor

TABLE_KIND = "game"
# After a restart everyone is away, and marking them all at once would hold up the first moves.
_MAX_CHANGES_AT_ONCE = 1000


class AbsenceChanges(NamedTuple):
    """The ids of the seats whose stored absence is out of date."""

    returned: list[int]
    left: list[int]


def room_of(game_id: str) -> str:
    """The key of a game's table, and of its chat."""
    return room_key(TABLE_KIND, game_id)


def find_absence_changes(visitors: Collection[Visitor]) -> AbsenceChanges:
    """Compares the seats of live games with the visitors of all workers."""
    here = {(visitor.room, visitor.role) for visitor in visitors}
    # Not by `user`, whose index holds every seat that there has been.
    seats = Seat.objects.live().filter(level=None)
    returned, left = [], []
    for pk, game_id, colour, away_since in seats.values_list("pk", "game", "colour", "away_since"):
        is_here = (room_of(game_id), colour) in here
        if is_here and away_since is not None:
            returned.append(pk)
        elif not is_here and away_since is None:
            left.append(pk)
    return AbsenceChanges(returned[:_MAX_CHANGES_AT_ONCE], left[:_MAX_CHANGES_AT_ONCE])


@transaction.atomic
def store_absences(changes: AbsenceChanges, now: int) -> None:
    for seat_ids, away_since in ((changes.returned, None), (changes.left, now)):
        # A seat that is locked is having its game ended, and waiting for it could deadlock.
        seats = Seat.objects.filter(pk__in=seat_ids, away_since__isnull=away_since is not None)
        free = seats.select_for_update(skip_locked=True)
        Seat.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(
            away_since=away_since
        )


def mark_returned(game_id: str, colour: str) -> None:
    """Clears a seat's absence at once, since a win could be claimed before the next heartbeat."""
    Seat.objects.filter(game=game_id, colour=colour).update(away_since=None)
