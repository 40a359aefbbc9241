"""Computes a review: it scans every position, and then examines the largest drops.

The work is saved as it goes, so a task that is run again takes up where the last one stopped.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TypeVar

from django_tasks import TaskContext, task

from games.history.trees import tree_of
from kropki.tree import Tree
from realtime.rooms import changed
from runtime import task_queue
from runtime.computer import jobs, pool
from runtime.computer.availability import has_computer
from runtime.process_pool import ProcessFailed
from runtime.task_queue import PermanentFailure, ServiceDown
from studies.models import Review
from studies.reviews import progress, turning_points
from studies.reviews.pooled import SEARCH_SECONDS, examiner_for, scanner_for
from studies.reviews.stages import Stage, positions_at, stages_of

T = TypeVar("T")

MAX_POSITIONS_IN_A_JOB = 32
SAVE_EVERY_SECONDS = 1


@task(queue_name=progress.QUEUE.name, takes_context=True)
def compute_review(context: TaskContext, *, game_id: str) -> None:
    """Stops early if the review is deleted, or another task has taken this one's place."""
    ours = Review.objects.filter(game=game_id, task_id=context.task_result.id)
    if not (review := ours.select_related("game").first()):
        return

    def save(**fields: object) -> bool:
        found = {name: getattr(review, name) for name in ("estimates", "examined", "mistakes")}
        is_ours = bool(ours.update(**found | fields))
        changed(progress.room_of(game_id))
        return is_ours

    changed(progress.QUEUE_ROOM)
    saved_at = time.monotonic()
    try:
        for _ in _steps(review):
            if time.monotonic() - saved_at >= SAVE_EVERY_SECONDS:
                if not save():
                    return
                saved_at = time.monotonic()
    except ServiceDown:
        save()
        raise
    save(mistakes=turning_points.largest(review.mistakes), task_id=None)


def _steps(review: Review) -> Iterator[None]:
    """Adds to the review, and yields after each addition."""
    tree = tree_of(review.game)
    stages = stages_of(tree)
    yield from _scan(review, tree, stages)
    examiner = examiner_for(tree, partial(_run_in_pool, review))
    for stage, turn in turning_points.suspects(tree, stages, review.estimates)[review.examined :]:
        [(position, recent)] = positions_at(tree, [stage])
        comparison = examiner.compare(turn, position, recent)
        if mistake := turning_points.mistake_in(comparison, stage.number, turn.colour):
            review.mistakes.append(mistake)
        review.examined += 1
        yield


def _scan(review: Review, tree: Tree, stages: Sequence[Stage]) -> Iterator[None]:
    later = positions_at(tree, stages[len(review.estimates) :])
    next_few = [*islice(later, MAX_POSITIONS_IN_A_JOB)]
    while next_few:
        job = partial(jobs.scan, scanner_for(tree), next_few, time.time())
        analyses = _run_in_pool(review, job, SEARCH_SECONDS)
        for (lead, win_chance), line in analyses:
            best = turning_points.name_of(line[0]) if line else None
            review.estimates.append((round(lead, 2), round(win_chance, 3), best))
        next_few = [*next_few[len(analyses) :], *islice(later, len(analyses))]
        yield


def _run_in_pool(review: Review, job: Callable[[float], T], seconds: float) -> T:
    """Waits for as long as the search is being compiled. The pool ends a child that hangs."""
    if not has_computer():
        # Once the computer is back, the next to ask for the review resumes it.
        raise PermanentFailure("The site runs without its computer.")
    task_queue.release_connection()
    try:
        return pool.submit(f"review {review.task_id}", job, seconds).result()
    except (pool.Busy, ProcessFailed) as error:
        raise ServiceDown(f"The computer is not ready: {error!r}") from None
