"""The hours of the week in which people play here."""

from collections import Counter
from datetime import UTC, timedelta
from math import ceil
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, Max, OuterRef
from django.db.models.functions import TruncHour
from django.utils import timezone

from games.models import BusyHour, Game, Seat, Source

PERIOD = timedelta(weeks=4)
LEVELS = 4


class Week(NamedTuple):
    """In the active time zone. Monday is day 0."""

    levels: list[list[int]]
    """By day and hour, from 0 for no game to `LEVELS`."""
    busiest_day: int
    busiest_hour: int


def count_games() -> None:
    """Counts the hours since the last that was stored, and forgets those before `PERIOD`."""
    this_hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    oldest = this_hour - PERIOD
    # A game may have been committed just after its hour was counted.
    last = BusyHour.objects.aggregate(last=Max("hour", default=oldest))["last"] - timedelta(hours=1)
    has_bot = Exists(Seat.objects.filter(game=OuterRef("pk"), user__is_bot=True))
    games = (
        Game.objects.listed().counted().filter(~has_bot, ended_at__gte=max(last, oldest), days=0)
    )
    by_people = games.exclude(source__in=[Source.IMPORT, Source.COMPUTER])
    counts = dict(by_people.values_list(TruncHour("ended_at", tzinfo=UTC)).annotate(Count("pk")))
    rows = [BusyHour(hour, number) for hour, number in ({this_hour: 0} | counts).items()]
    with transaction.atomic():
        BusyHour.objects.filter(hour__lte=oldest).delete()
        BusyHour.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["hour"], update_fields=["games"]
        )


def week() -> Week | None:
    """None if no game has been counted."""
    games: Counter[tuple[int, int]] = Counter()
    for hour, number in BusyHour.objects.filter(games__gt=0).order_by("-hour").values_list():
        local = timezone.localtime(hour)
        games[local.weekday(), local.hour] += number
    if not games:
        return None
    [(busiest, most)] = games.most_common(1)
    levels = [[ceil(LEVELS * games[day, hour] / most) for hour in range(24)] for day in range(7)]
    return Week(levels, *busiest)
