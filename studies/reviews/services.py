"""Starts a game's review, once for everybody, and says what it has found."""

from django.db import transaction

from accounts import rate_limits
from games.computer import fair_play
from games.history.trees import tree_of
from games.models import Game
from kropki import Colour
from runtime import page_slots, task_queue
from runtime.computer.availability import check_has_computer
from runtime.task_queue import Pending
from studies.models import Review
from studies.reviews import tasks
from studies.reviews.pooled import EXAMINATION_PLAYOUTS, SCAN_PLAYOUTS
from studies.reviews.stages import stages_of
from studies.reviews.turning_points import EXAMINED_FOR_EACH_SIDE
from studies.wire import ReviewEstimate, ReviewReport

POLL_SECONDS = 0.5
_SCANS_IN_AN_EXAMINATION = 3 * EXAMINATION_PLAYOUTS // SCAN_PLAYOUTS


def check_may_see(game: Game, user_id: int | None) -> None:
    """The checks that are cheap enough for every poll. Raises `AdviceRefused`."""
    if not game.ended_at:
        raise fair_play.GameInProgress
    fair_play.check_not_seated(user_id)


def poll(game: Game, user_id: int | None, address: str) -> ReviewReport:
    """Starts the review if need be, and returns its progress, or at the end its findings.

    A review that is under way is waited for a moment, so that a page can ask again at once.
    """
    check_may_see(game, user_id)
    stored = Review.objects.filter(game=game)
    review = stored.first()
    if review is None:
        check_has_computer()
        tree = tree_of(game)
        fair_play.check_record(user_id, game, tree)
        rate_limits.hit("reviews", address)
        review = _start(game, len(stages_of(tree)))
    elif review.task_id:
        check_has_computer()
        page_slots.sleep(POLL_SECONDS)
        review = stored.first() or review
    total = review.positions + len(Colour) * EXAMINED_FOR_EACH_SIDE * _SCANS_IN_AN_EXAMINATION
    if review.task_id:
        return _progress(review, total)
    tree = tree_of(game)
    # A stored review may be older than the game that it would now help.
    fair_play.check_record(user_id, game, tree)
    estimates = [
        ReviewEstimate(step=stage.depth, lead=round(lead, 1), win_chance=win_chance)
        for stage, (lead, win_chance, _) in zip(stages_of(tree), review.estimates, strict=False)
    ]
    return ReviewReport(
        done=total, total=total, is_delayed=False, mistakes=review.mistakes, estimates=estimates
    )


@transaction.atomic
def _start(game: Game, positions: int) -> Review:
    # Of those who ask at once, only the first makes the row and queues a task.
    review, is_new = Review.objects.get_or_create(game=game, defaults={"positions": positions})
    if is_new:
        review.task_id = tasks.run_part.enqueue(game_id=game.pk).id
        review.save()
    return review


def _progress(review: Review, total: int) -> ReviewReport:
    pending = review.task_id and task_queue.pending_state(review.task_id)
    if pending is None:
        _resume(review)
    done = len(review.estimates) + review.examined * _SCANS_IN_AN_EXAMINATION
    is_delayed = pending is Pending.RETRYING
    return ReviewReport(done=done, total=total, is_delayed=is_delayed, mistakes=[], estimates=[])


@transaction.atomic
def _resume(review: Review) -> None:
    """Queues a new task in place of one that the queue has given up."""
    abandoned = Review.objects.filter(game=review.game_id, task_id=review.task_id)
    if abandoned.select_for_update().first():
        abandoned.update(task_id=tasks.run_part.enqueue(game_id=review.game_id).id)
