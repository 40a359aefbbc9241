"""A tournament's live game waits, for a while, for a player whose clock runs in another game."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from games.models import Seat, Source
from tournaments.models import Pace, Pairing

MAX_WAIT = timedelta(minutes=10)
"""Then it begins anyway, since a whole round may be waiting for it."""


def busy_user_ids() -> QuerySet[Seat, int]:
    """Those in a live game that can be lost within minutes. A bot plays many games at once."""
    is_timed = Q(game__main_ms__isnull=False) | Q(game__source=Source.TOURNAMENT)
    return Seat.objects.live().filter(is_timed, user__is_bot=False).values_list("user", flat=True)


def held_up(pairings: QuerySet[Pairing], now: datetime) -> QuerySet[Pairing]:
    """Those of the pairings whose games must still wait."""
    busy = busy_user_ids()
    return pairings.exclude(tournament__pace=Pace.CORRESPONDENCE).filter(
        Q(blue__user__in=busy) | Q(red__user__in=busy),
        Q(waiting_since=None) | Q(waiting_since__gt=now - MAX_WAIT),
    )
