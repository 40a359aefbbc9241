"""A finished game's largest mistakes: a glance at every position, then a look at the worst drops.

It is done in short parts, so that other people's questions come in between.
"""

from functools import partial
from heapq import nlargest
from operator import itemgetter

from django.utils.translation import gettext as _

from games.computer import jobs
from games.models import Game
from games.rules.policy import check_computer_plays
from games.trees import tree_of
from kropki import Point
from kropki.computer.thought import Estimate
from kropki.notation import write_point
from kropki.position import Move, Position
from kropki.serial import Json
from studies import advice, services
from studies.models import Review

SECONDS_A_GLANCE = 0.15
SECONDS_A_LOOK = 1.2
SECONDS_A_PART = 1.0
LOOKS = 12
MISTAKES_MARKED = 5
SMALLEST_MISTAKE = 1.5
STANDARD_ERRORS = 2.5


def advance(person: str, game: Game) -> Json:
    """Does the next part of the review, if any is left, and says what is known so far."""
    check_computer_plays(game.options.variant)
    if not game.ended_at:
        raise advice.NoAdvice(_("This position is from a game in progress."))
    tree = tree_of(game)
    line = [index for index in tree.main_line() if isinstance(tree.steps[index].turn, Move)]
    moves = [turn for index in line if isinstance(turn := tree.steps[index].turn, Move)]
    if game.is_imported:
        advice.check_not_being_played(tree.position_at(tree.main_line()[-1]))

    def before(played: int) -> tuple[Position, list[Point]]:
        position = tree.position_at(line[played - 1]) if played else tree.opening
        return position, [move.dot for move in moves[:played]]

    review = Review.objects.filter(game=game).first() or Review(game=game)
    glances, looks = len(moves) + 1, min(LOOKS, len(moves))
    if (played := len(review.estimates)) < glances:
        glance = partial(jobs.estimates, *before(played), moves[played:], SECONDS_A_GLANCE)
        review.estimates += advice.answer(person, glance, SECONDS_A_PART)
        services.keep_review(review)
    elif len(review.losses) < looks:
        played = _suspects(moves, review.estimates)[len(review.losses)]
        look = partial(jobs.loss_by, moves[played], *before(played), SECONDS_A_LOOK)
        loss, better = advice.answer(person, look, SECONDS_A_LOOK)
        review.losses.append([played + 1, *loss, write_point(better)])
        services.keep_review(review)
    return {
        "done": len(review.estimates) * SECONDS_A_GLANCE + len(review.losses) * SECONDS_A_LOOK,
        "total": glances * SECONDS_A_GLANCE + looks * SECONDS_A_LOOK,
        "mistakes": mistakes_among(review.losses),
    }


def _suspects(moves: list[Move], estimates: list[list[float]]) -> list[int]:
    def drop(played: int) -> float:
        before, after = (Estimate(*each) for each in estimates[played : played + 2])
        return before.above(after, moves[played].colour).at_least(STANDARD_ERRORS)

    return nlargest(LOOKS, range(len(moves)), key=drop)


def mistakes_among(losses: list[tuple[int, float, float, str]]) -> list[Json]:
    """Only the losses that chance in the playouts does not explain."""
    sure = [
        {"move": number, "loss": round(dots), "better": better}
        for number, dots, error, better in losses
        if Estimate(dots, error).at_least(STANDARD_ERRORS) >= SMALLEST_MISTAKE
    ]
    return sorted(nlargest(MISTAKES_MARKED, sure, key=itemgetter("loss")), key=itemgetter("move"))
