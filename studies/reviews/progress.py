"""Where a review stands: its place in the queue, and how much of it is done."""

from collections.abc import Iterable

from django.conf import settings

from kropki import Colour
from realtime.rooms import room_key
from runtime.computer import pool
from runtime.task_queue import Pending, Queue
from studies.models import Review
from studies.reviews.pooled import EXAMINATION_PLAYOUTS, SCAN_PLAYOUTS
from studies.reviews.turning_points import EXAMINED_FOR_EACH_SIDE
from studies.wire import ReviewProgress

# At least two, so that the review of a long game does not hold up all others.
QUEUE = Queue("computer", slots=max(2, settings.COMPUTER_PROCESSES), max_pause_seconds=10)

ROOM_KIND = "review"
QUEUE_ROOM = room_key(ROOM_KIND, "")
"""Changes whenever a review joins the queue, or is begun."""

_EXAMINATIONS = len(Colour) * EXAMINED_FOR_EACH_SIDE
_SCANS_IN_AN_EXAMINATION = 3 * EXAMINATION_PLAYOUTS // SCAN_PLAYOUTS


def room_of(game_id: str) -> str:
    return room_key(ROOM_KIND, game_id)


def progress_of(reviews: Iterable[Review]) -> dict[str, ReviewProgress]:
    """By game's id. It leaves out those that are finished, or that the queue has given up."""
    tasks = QUEUE.in_order()
    waiting = (task_id for task_id, state in tasks.items() if state is not Pending.RUNNING)
    places = {task_id: place for place, task_id in enumerate(waiting, 1)}
    return {
        review.pk: ReviewProgress(
            type="progress",
            done=len(review.estimates) + review.examined * _SCANS_IN_AN_EXAMINATION,
            total=review.positions + _EXAMINATIONS * _SCANS_IN_AN_EXAMINATION,
            place=places.get(review.task_id, 0),
            is_delayed=pool.is_compiling() or tasks[review.task_id] is Pending.RETRYING,
        )
        for review in reviews
        if review.task_id and review.task_id in tasks
    }
