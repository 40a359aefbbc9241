"""Starts a game's review, once for everybody, and says what it has found."""

from http import HTTPStatus

from django.db import transaction

from accounts import rate_limits
from games.computer import fair_play
from games.history.trees import tree_of
from games.models import Game
from kropki.sentences import gettext_noop
from realtime.rooms import changed
from runtime.computer.availability import check_has_computer
from runtime.errors import Refusal
from studies.models import Review
from studies.reviews.progress import QUEUE, QUEUE_ROOM, progress_of
from studies.reviews.stages import stages_of
from studies.reviews.tasks import compute_review
from studies.wire import ReviewEstimate, ReviewFindings, ReviewProgress

MAX_QUEUED = 500
_LOWEST_PRIORITY = -100


class TooManyReviews(Refusal):
    code, status = "computer-busy", HTTPStatus.SERVICE_UNAVAILABLE
    text = gettext_noop("Too many reviews are waiting for the computer. Try again later.")


def check_may_see(game: Game, user_id: int | None) -> None:
    """The checks that need no record. Raises `AdviceRefused`."""
    if not game.ended_at:
        raise fair_play.GameInProgress
    fair_play.check_not_seated(user_id)


def ask_for(game: Game, user_id: int | None, address: str) -> ReviewProgress | ReviewFindings:
    """Returns the review's findings, or its progress. It is queued if nothing works on it."""
    check_may_see(game, user_id)
    stored = Review.objects.filter(game=game)
    review = stored.first()
    if not review or review.task_id:
        check_has_computer()
    if review and (progress := progress_of([review]).get(game.pk)):
        return progress
    tree = tree_of(game)
    # Also for a stored review, which may be older than the game that it would now help.
    fair_play.check_record(user_id, game, tree)
    stages = stages_of(tree)
    while not review or review.task_id:
        _queue(game, len(stages), review, address)
        review = stored.first()
        if review and (progress := progress_of([review]).get(game.pk)):
            return progress
    estimates = [
        ReviewEstimate(step=stage.depth, lead=round(lead, 1), win_chance=win_chance)
        for stage, (lead, win_chance, _) in zip(stages, review.estimates, strict=False)
    ]
    return ReviewFindings(type="findings", mistakes=review.mistakes, estimates=estimates)


def _queue(game: Game, positions: int, abandoned: Review | None, address: str) -> None:
    """Queues a new review, or one that the queue has given up, unless another request just has."""
    if len(QUEUE.in_order()) >= MAX_QUEUED:
        raise TooManyReviews
    # Whoever has asked for many lately waits behind those who have asked for few.
    priority = max(_LOWEST_PRIORITY, -rate_limits.tries_used("reviews", address))
    if not abandoned:
        rate_limits.hit("reviews", address)
    with transaction.atomic():
        locked = Review.objects.select_for_update()
        review, is_new = locked.get_or_create(game=game, defaults={"positions": positions})
        if is_new or (abandoned and review.task_id == abandoned.task_id):
            review.task_id = compute_review.using(priority=priority).enqueue(game_id=game.pk).id
            review.save(update_fields=["task_id"])
            changed(QUEUE_ROOM)
