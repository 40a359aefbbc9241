"""What a go at a puzzle changes: ratings and streaks the first time, and the list of misses."""

from django.db import transaction
from django.utils import timezone

from games.ratings.services import LOSS, WIN
from puzzles.models import FirstTry, Puzzle, Solver


@transaction.atomic
def record_go(solver_id: int, puzzle: Puzzle, *, is_solved: bool, is_clean: bool) -> FirstTry:
    """Records a go that has reached the goal, gone wrong, or asked for help.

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


def _rate(solver: Solver, puzzle: Puzzle, is_right: bool) -> FirstTry:
    """Only members move a puzzle's rating, since anyone can be many visitors."""
    now, score, before = timezone.now(), WIN if is_right else LOSS, round(solver.value)
    puzzle = Puzzle.objects.select_for_update().get(pk=puzzle.pk)
    own, other = solver.strength_at(now), puzzle.strength_at(now)
    solver.add_result(other, score, now)
    if solver.user and not (solver.user.is_guest or solver.user.is_bot):
        puzzle.add_result(own, WIN - score, now)
        puzzle.save()
    solver.streak = solver.streak + 1 if is_right else 0
    solver.best_streak = max(solver.best_streak, solver.streak)
    change = round(solver.value) - before
    return FirstTry(solver=solver, puzzle=puzzle, is_right=is_right, rating_change=change)
