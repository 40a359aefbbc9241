"""A player's ratings and results, and who leads."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Count, F, Q
from django.utils import timezone

from accounts.models import User
from games.models.game import SeatQuerySet
from games.ratings.models import PROVISIONAL_DEVIATION, Rating
from kropki import Variant

LEADERBOARD_SIZE = 50
MAX_IDLE_TIME = timedelta(days=30)
MAX_GRAPH_GAMES = 200

_RESULTS = {
    "won": Count("pk", filter=Q(game__winner=F("colour"))),
    "drawn": Count("pk", filter=Q(game__winner="")),
    "lost": Count("pk", filter=~Q(game__winner="") & ~Q(game__winner=F("colour"))),
}


class Graph(NamedTuple):
    points: str
    """The `points` of an SVG polyline in a square of 100."""
    lowest: int
    highest: int


class VariantStats(NamedTuple):
    variant: Variant
    rating: Rating | None
    results: dict[str, int]
    graph: Graph | None


def stats_of(player: User, viewer: User | None) -> list[VariantStats]:
    """A player's rating and results on each rule set.

    The totals count public games, and the private ones that the viewer played in.
    """
    seats = player.seats.counted()
    rows: Iterable[Any] = seats.visible_to(viewer).values("game__variant").annotate(**_RESULTS)
    results = {row["game__variant"]: row for row in rows}
    ratings = ratings_by_variant(player)
    return [
        VariantStats(
            variant,
            ratings.get(variant),
            {name: results.get(variant, {}).get(name, 0) for name in _RESULTS},
            _rating_graph(seats.filter(game__variant=variant)) if variant in ratings else None,
        )
        for variant in Variant
    ]


def results_against(player: User, opponent: User) -> dict[str, int]:
    return player.seats.counted().filter(game__seats__user=opponent).aggregate(**_RESULTS)


def leaders(variant: Variant) -> list[Rating]:
    ratings = Rating.objects.filter(
        variant=variant,
        deviation__lte=PROVISIONAL_DEVIATION,
        played_at__gte=timezone.now() - MAX_IDLE_TIME,
        user__is_banned=False,
        user__is_bot=False,
    )
    best = ratings.select_related("user").order_by("-value")[:LEADERBOARD_SIZE]
    return [rating for rating in best if not rating.is_provisional]


def ratings_by_variant(player: User) -> dict[str, Rating]:
    """Leaves out a rating whose games have all been annulled."""
    return {rating.variant: rating for rating in player.ratings.filter(games__gt=0)}


def _rating_graph(seats: SeatQuerySet) -> Graph | None:
    rated = seats.filter(rating_after__isnull=False).order_by("-ended_at")[:MAX_GRAPH_GAMES]
    changes = list(rated.values_list("rating_before", "rating_after"))[::-1]
    if not changes:
        return None
    values = [changes[0][0] or 0, *(after or 0 for _, after in changes)]
    lowest, highest = min(values), max(values)
    points = (
        f"{100 * index / len(changes):.1f},{100 * (highest - value) / (highest - lowest or 1):.1f}"
        for index, value in enumerate(values)
    )
    return Graph(" ".join(points), lowest, highest)
