"""What an attempt at a puzzle changes: ratings and streaks the first time, and the misses."""

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from games.ratings.services import LOSS, WIN
from puzzles.models import FirstTry, Puzzle, Solver

puzzle_attempted = Signal()
"""Sent for each answer to a `user`, with the `puzzle`, `is_solved` and `is_helped`.

A receiver may return a sentence to show them.
"""


@transaction.atomic
def record_attempt(solver_id: int, puzzle: Puzzle, *, is_solved: bool, is_clean: bool) -> FirstTry:
    """Records an attempt that has reached the goal, gone wrong, or asked for help.

    A clean one has had no mistake and no help so far.
    """
    # Locked, so that two tabs cannot both have the first try.
    solver = Solver.objects.select_for_update().get(pk=solver_id)
    is_right = is_solved and is_clean
    first = solver.first_tries.filter(puzzle=puzzle).first() or _rate(solver, puzzle, is_right)
    first.is_mastered, first.tried_at = is_right, timezone.now()
    first.save()
    today = timezone.localdate()
    if is_solved and (solver.solved_on is None or solver.solved_on < today):
        solver.days, solver.solved_on = solver.day_streak + 1, today
    solver.save()
    return first


def absorb(own: Solver, other: Solver) -> None:
    """Adds another solver's tries, as if `own` had just made them, and deletes that solver."""
    known = {first.puzzle_id: first for first in own.first_tries.all()}
    for given in other.first_tries.select_related("puzzle").order_by("pk"):
        first = known.get(given.puzzle_id) or _first_try(own, given.puzzle, given.is_right)
        if not first.pk or first.tried_at < given.tried_at:
            first.is_mastered, first.tried_at = given.is_mastered, given.tried_at
            first.save()
    runs = sorted((each.solved_on, each.days) for each in (own, other) if each.solved_on)
    if runs:
        (earlier_end, earlier_days), (end, days) = runs[0], runs[-1]
        gap = (end - earlier_end).days
        own.solved_on, own.days = end, max(days, earlier_days + gap) if gap <= days else days
    own.save()
    other.delete()


def _rate(solver: Solver, puzzle: Puzzle, is_right: bool) -> FirstTry:
    """Only members move a puzzle's rating, since anyone can be many visitors."""
    now = timezone.now()
    puzzle = Puzzle.objects.select_for_update().get(pk=puzzle.pk)
    strength = solver.strength_at(now)
    first = _first_try(solver, puzzle, is_right)
    if solver.user and not (solver.user.is_guest or solver.user.is_bot):
        puzzle.add_result(strength, LOSS if is_right else WIN, now)
        puzzle.save()
    return first


def _first_try(solver: Solver, puzzle: Puzzle, is_right: bool) -> FirstTry:
    """Changes the solver's rating and streak, and saves nothing."""
    now, before = timezone.now(), round(solver.value)
    solver.add_result(puzzle.strength_at(now), WIN if is_right else LOSS, now)
    solver.streak = solver.streak + 1 if is_right else 0
    solver.best_streak = max(solver.best_streak, solver.streak)
    change = round(solver.value) - before
    return FirstTry(solver=solver, puzzle=puzzle, is_right=is_right, rating_change=change)
