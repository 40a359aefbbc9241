"""A player's ratings and results, for their profile."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from accounts.models import User
from games.history import totals
from games.models import RatedGame, Seat
from games.ratings.models import Rating
from kropki import Colour, Variant
from players import ranking
from puzzles.models import Solver

MAX_RATED_GAMES = 200
"""The latest on each rule set, from which the graph and the best wins are taken."""
MAX_BEST_WINS = 5


class Change(NamedTuple):
    order: int
    before: int
    after: int
    started_at: datetime
    ended_at: datetime
    game_id: str
    winner: str
    colour: Colour


class Graph(NamedTuple):
    points: str
    """The `points` of an SVG polyline in a square of 100."""
    lowest: int
    highest: int
    since: datetime
    until: datetime


class VariantStats(NamedTuple):
    variant: Variant
    rating: Rating | None
    rank: int | None
    results: totals.Results
    changes: list[Change]

    @property
    def graph(self) -> Graph | None:
        if not (changes := self.changes):
            return None
        moments = sorted([changes[0].started_at, *(each.ended_at for each in changes)])
        values = [changes[0].before, *(each.after for each in changes)]
        lowest, highest = min(values), max(values)
        seconds = (moments[-1] - moments[0]).total_seconds() or 1
        points = (
            f"{100 * (moment - moments[0]).total_seconds() / seconds:.1f},"
            f"{100 * (highest - value) / (highest - lowest or 1):.1f}"
            for moment, value in zip(moments, values, strict=True)
        )
        return Graph(" ".join(points), lowest, highest, moments[0], moments[-1])


class PuzzleStats(NamedTuple):
    solver: Solver
    solved: int


def stats_of(player: User, viewer: User | None) -> list[VariantStats]:
    """A player's rating and results on each rule set that they play, as the viewer may see them."""
    results, ratings = totals.results_by_variant(player, viewer), ratings_by_variant(player)
    return [
        VariantStats(
            variant, rating, ranking.rank_of(rating), results[variant], _latest_changes(rating)
        )
        if (rating := ratings.get(variant))
        else VariantStats(variant, None, None, results[variant], [])
        for variant in Variant
        if variant in ratings or any(results[variant].values())
    ]


def best_wins(player: User, stats: list[VariantStats], viewer: User | None) -> list[Seat]:
    """The seats of the best-rated opponents whom the player has beaten, each opponent once."""
    won = [each.game_id for one in stats for each in one.changes if each.winner == each.colour]
    beaten = Seat.objects.visible_to(viewer).filter(game__in=won).exclude(user=player)
    best: dict[int | None, int] = {}
    # A provisional rating may be far too high.
    for pk, user_id in beaten.order_by("was_provisional", "-rating_before").values_list(
        "pk", "user"
    ):
        best.setdefault(user_id, pk)
    seats = Seat.objects.filter(pk__in=[*best.values()][:MAX_BEST_WINS])
    return list(seats.select_related("user", "game").order_by("was_provisional", "-rating_before"))


def puzzles_of(player: User) -> PuzzleStats | None:
    solver = Solver.objects.filter(user=player, games__gt=0).first()
    return PuzzleStats(solver, solver.first_tries.filter(is_right=True).count()) if solver else None


def ratings_by_variant(player: User) -> dict[str, Rating]:
    """Leaves out a rating whose games have all been annulled."""
    return {rating.variant: rating for rating in player.ratings.filter(games__gt=0)}


def _latest_changes(rating: Rating) -> list[Change]:
    """Oldest first."""
    found: list[Change] = []
    # Not through the player's seats, most of which may be of other rules.
    for colour in Colour:
        rated = RatedGame.objects.filter(
            Q((colour.value, rating)),
            game__is_annulled=False,
            game__seats__colour=colour,
            game__seats__rating_after__isnull=False,
        )
        ratings = "game__seats__rating_before", "game__seats__rating_after"
        game = "game__started_at", "game__ended_at", "game", "game__winner"
        rows = rated.order_by("-pk").values_list("pk", *ratings, *game)[:MAX_RATED_GAMES]
        found += (Change._make((*row, colour)) for row in rows)
    return sorted(found)[-MAX_RATED_GAMES:]
