"""Computes a review: it scans every position, and then examines the largest drops.

Tasks run one at a time, so each does about a second of the work and queues the next, behind any
push. Several reviews thus take turns, and a restart loses one part at most.
"""

import time
from collections.abc import Callable, Sequence

from django.db import transaction
from django_tasks import TaskContext, task

from games.history.trees import tree_of
from kropki.computer.reviewing import Analysis
from kropki.tree import Tree
from runtime.computer import pool
from runtime.computer.availability import has_computer
from runtime.process_pool import ProcessFailed
from runtime.task_queue import PermanentFailure, TemporaryFailure
from studies.models import Review
from studies.reviews import turning_points
from studies.reviews.pooled import EXAMINATION_PLAYOUTS, SCAN_PLAYOUTS, reviewer_for
from studies.reviews.stages import Stage, positions_at, stages_of

POSITIONS_IN_A_PART = 8
PART_SECONDS = 2
"""A part of the scan has fewer positions if the computer is busy."""
RESULT_TIMEOUT_SECONDS = 10
# One for all reviews: while the pool is stuck on a search, the others fail without a wait.
_CLIENT = "reviews"


@task(priority=-10, takes_context=True)
def run_part(context: TaskContext, *, game_id: str) -> None:
    """Adds to a review, unless it is deleted or another task has taken this one's place."""
    ours = Review.objects.filter(game=game_id, task_id=context.task_result.id)
    if not (review := ours.select_related("game").first()):
        return
    tree = tree_of(review.game)
    stages = stages_of(tree)
    if len(review.estimates) < len(stages):
        _scan(review, tree, stages)
        has_more = True
    else:
        has_more = _examine(review, tree, stages)
    with transaction.atomic():
        # If the review has gone meanwhile, the next task finds nothing to do.
        next_task_id = run_part.enqueue(game_id=game_id).id if has_more else None
        ours.update(
            estimates=review.estimates,
            examined=review.examined,
            mistakes=review.mistakes if has_more else turning_points.largest(review.mistakes),
            task_id=next_task_id,
        )


def _scan(review: Review, tree: Tree, stages: Sequence[Stage]) -> None:
    part = stages[len(review.estimates) :][:POSITIONS_IN_A_PART]
    reviewer = reviewer_for(tree, SCAN_PLAYOUTS, _run_in_pool)
    deadline = time.monotonic() + PART_SECONDS
    for position, recent in positions_at(tree, part):
        (lead, win_chance), line = reviewer.analyse(position, recent)
        best = turning_points.name_of(line[0]) if line else None
        review.estimates.append((round(lead, 2), round(win_chance, 3), best))
        if time.monotonic() >= deadline:
            return


def _examine(review: Review, tree: Tree, stages: Sequence[Stage]) -> bool:
    """Examines the next turn, if any, and returns whether more are left."""
    remaining = turning_points.suspects(tree, stages, review.estimates)[review.examined :]
    if remaining:
        stage, turn = remaining[0]
        [(position, recent)] = positions_at(tree, [stage])
        reviewer = reviewer_for(tree, EXAMINATION_PLAYOUTS, _run_in_pool)
        comparison = reviewer.compare(turn, position, recent)
        if mistake := turning_points.mistake_in(comparison, stage.number, turn.colour):
            review.mistakes.append(mistake)
        review.examined += 1
    return len(remaining) > 1


def _run_in_pool(job: Callable[[float], Analysis], seconds: float) -> Analysis:
    if not has_computer():
        # Once the computer is back, the next to ask for the review resumes it.
        raise PermanentFailure("The site runs without its computer.")
    try:
        return pool.ask(_CLIENT, job, seconds, timeout=RESULT_TIMEOUT_SECONDS)
    except (pool.Busy, ProcessFailed, TimeoutError) as error:
        raise TemporaryFailure(f"The computer is not ready: {error!r}") from None
