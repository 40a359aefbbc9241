"""Which puzzle comes next."""

from collections.abc import Collection
from random import Random

from django.db.models import F, QuerySet
from django.db.models.functions import Abs

from puzzles.models import FirstTry, Puzzle, Solver

_RATING_SPREAD = 150
_NEAREST = 12


def first_tries_of(solver: Solver) -> QuerySet[FirstTry]:
    return solver.first_tries.all() if solver.pk else FirstTry.objects.none()


def next_puzzle(
    solver: Solver, theme: str = "", after: str = "", without: Collection[str] = ()
) -> Puzzle | None:
    """Returns an untried puzzle near the solver's rating, or else the one tried longest ago.

    It is the same until the solver has tried another, so a reload does not deal again. With no
    theme, it is of another theme than the one that it comes after.
    """
    choices = Puzzle.objects.exclude(pk__in=[after, *without])
    if theme:
        choices = choices.filter(theme=theme)
    untried = choices.exclude(pk__in=first_tries_of(solver).values("puzzle"))
    varied = untried.exclude(theme__in=Puzzle.objects.filter(pk=after).values("theme"))
    random = Random(f"{solver.pk} {solver.games} {after}")
    target = round(solver.cautious_rating, -1) + random.uniform(-_RATING_SPREAD, _RATING_SPREAD)
    for candidates in (varied, untried):
        if nearest := candidates.order_by(Abs(F("value") - target), "pk")[:_NEAREST]:
            return random.choice(list(nearest))
    return _tried_longest_ago(first_tries_of(solver).filter(puzzle__in=choices))


def next_missed(solver: Solver, after: str = "") -> Puzzle | None:
    """Goes round the misses from the oldest, so that one can be skipped."""
    tries = first_tries_of(solver)
    missed = tries.filter(is_mastered=False)
    if last := tries.filter(puzzle=after).first():
        later = missed.filter(tried_at__gt=last.tried_at)
        return _tried_longest_ago(later) or _tried_longest_ago(missed)
    return _tried_longest_ago(missed)


def _tried_longest_ago(tries: QuerySet[FirstTry]) -> Puzzle | None:
    oldest = tries.select_related("puzzle").order_by("tried_at").first()
    return oldest.puzzle if oldest else None
