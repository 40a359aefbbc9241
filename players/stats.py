"""A player's ratings and results, and who leads."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from games.history import totals
from games.models import RatedGame
from games.ratings.models import PROVISIONAL_DEVIATION, Rating
from kropki import Colour, Variant

LEADERBOARD_SIZE = 50
MAX_IDLE_TIME = timedelta(days=30)
MAX_GRAPH_GAMES = 200


class Graph(NamedTuple):
    points: str
    """The `points` of an SVG polyline in a square of 100."""
    lowest: int
    highest: int


class VariantStats(NamedTuple):
    variant: Variant
    rating: Rating | None
    results: totals.Results
    graph: Graph | None


def stats_of(player: User, viewer: User | None) -> list[VariantStats]:
    """A player's rating and results on each rule set, as the viewer may see them."""
    results, ratings = totals.results_by_variant(player, viewer), ratings_by_variant(player)
    return [
        VariantStats(variant, rating, results[variant], _rating_graph(rating))
        for variant in Variant
        for rating in [ratings.get(variant)]
    ]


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


def _latest_changes(rating: Rating) -> list[tuple[int, int]]:
    """The rating before and after each of its latest games, oldest first."""
    found: list[tuple[int, int, int]] = []
    # Not through the player's seats, most of which may be of other rules.
    for colour in Colour:
        rated = RatedGame.objects.filter(
            Q((colour.value, rating)),
            game__is_annulled=False,
            game__seats__colour=colour,
            game__seats__rating_after__isnull=False,
        )
        columns = "pk", "game__seats__rating_before", "game__seats__rating_after"
        found += rated.order_by("-pk").values_list(*columns)[:MAX_GRAPH_GAMES]
    return [(before, after) for _, before, after in sorted(found)[-MAX_GRAPH_GAMES:]]


def _rating_graph(rating: Rating | None) -> Graph | None:
    if not (rating and (changes := _latest_changes(rating))):
        return None
    values = [changes[0][0], *(after for _, after in changes)]
    lowest, highest = min(values), max(values)
    points = (
        f"{100 * index / len(changes):.1f},{100 * (highest - value) / (highest - lowest or 1):.1f}"
        for index, value in enumerate(values)
    )
    return Graph(" ".join(points), lowest, highest)
