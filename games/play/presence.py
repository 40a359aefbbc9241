"""Who is connected to any worker, and since when each player has been away from their table."""

from typing import NamedTuple

from django.db import transaction

from games.models import Seat, Worker

HEARTBEAT_TIMEOUT_MS = 5000

AwaySince = dict[tuple[str, str], int]
"""Maps a game's id and a colour to when that player's last socket at the table closed."""


class Visitor(NamedTuple):
    """One open socket. Workers store these as lists, so a new field goes last."""

    user_id: int | None
    game_id: str | None = None
    colour: str | None = None
    nick: str | None = None
    waits_for: str | None = None
    """The preset that a waiting page shows."""


def present_user_ids(now: int) -> set[int]:
    workers = Worker.objects.filter(seen_at__gte=now - HEARTBEAT_TIMEOUT_MS)
    visitors = (Visitor(*stored) for worker in workers for stored in worker.visitors)
    return {visitor.user_id for visitor in visitors if visitor.user_id}


def update_absences(visitors: list[Visitor], now: int) -> AwaySince:
    """Marks each seat of a running game as away or back. `visitors` are those of all workers."""
    here = {(visitor.game_id, visitor.colour) for visitor in visitors}
    seats = Seat.objects.filter(ended_at=None, user__isnull=False)
    away_since, changes = {}, dict[int | None, list[int]]()
    for pk, game_id, colour, stored in seats.values_list("pk", "game", "colour", "away_since"):
        since = None if (game_id, colour) in here else stored or now
        if since != stored:
            changes.setdefault(since, []).append(pk)
        if since:
            away_since[game_id, colour] = since
    for since, changed in changes.items():
        # A seat that is locked is having its game ended, and waiting for it could deadlock.
        with transaction.atomic():
            free = Seat.objects.select_for_update(skip_locked=True).filter(pk__in=changed)
            Seat.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(
                away_since=since
            )
    return away_since


def mark_returned(game_id: str, colour: str) -> None:
    """Clears a seat's absence at once, since a win could be claimed before the next heartbeat."""
    Seat.objects.filter(game=game_id, colour=colour).update(away_since=None)
