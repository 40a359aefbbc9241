"""A finished game's largest mistakes: a glance at every position, then a look at the worst drops.

It is done in short parts, so that other people's questions come in between.
"""

from functools import partial
from heapq import nlargest
from itertools import pairwise, takewhile
from operator import itemgetter
from typing import NamedTuple

from games.computer import jobs
from games.history.trees import tree_of
from games.models import Game
from games.rules.permissions import check_computer_plays
from kropki import Point
from kropki.computer.thought import Estimate
from kropki.notation import write_point
from kropki.position import Move, Position
from kropki.serial import Json
from kropki.tree import Tree
from studies import advice, fair_play, services
from studies.models import Review

SECONDS_A_GLANCE = 0.15
SECONDS_A_LOOK = 1.2
SECONDS_A_PART = 1.0
LOOKS = 12
MISTAKES_MARKED = 5
SMALLEST_MISTAKE = 1.5
STANDARD_ERRORS = 2.5


class Stage(NamedTuple):
    """A position that gets an estimate."""

    step: int
    move: Move | None = None
    """The move that was played from it, if any."""
    number: int = 0
    """That move's number."""


def advance(person: str, game: Game, user_id: int | None) -> Json:
    """Does the next part of the review, if any is left. The last part gives the mistakes."""
    check_computer_plays(game.options.variant)
    if not game.ended_at:
        raise fair_play.game_in_progress()
    fair_play.check_not_seated(user_id)
    tree = tree_of(game)
    stages = _stages(tree)
    review = Review.objects.filter(game=game).first() or Review(game=game)
    glances, looks = len(stages), min(LOOKS, sum(bool(stage.move) for stage in stages))
    if not review.estimates:
        fair_play.check_record(user_id, game, tree)
    if len(review.estimates) < glances:
        _glance(person, review, tree, stages)
    elif len(review.losses) < looks:
        _look(person, review, tree, stages)
    is_done = len(review.estimates) >= glances and len(review.losses) >= looks
    if is_done:
        # A stored review may be older than the game that it would now help.
        fair_play.check_record(user_id, game, tree)
    return {
        "done": len(review.estimates) * SECONDS_A_GLANCE + len(review.losses) * SECONDS_A_LOOK,
        "total": glances * SECONDS_A_GLANCE + looks * SECONDS_A_LOOK,
        "mistakes": mistakes_among(review.losses) if is_done else [],
    }


def _stages(tree: Tree) -> list[Stage]:
    """The position before each move of the main line, and after each unbroken run of moves."""
    stages: list[Stage] = []
    played = 0
    for index in tree.main_line():
        step = tree.steps[index]
        if isinstance(step.turn, Move):
            played += 1
            stages.append(Stage(step.parent, step.turn, played))
        elif step.set_up and stages and stages[-1].move:
            stages.append(Stage(step.parent))
    return stages if stages and not stages[-1].move else [*stages, Stage(index)]


def _glance(person: str, review: Review, tree: Tree, stages: list[Stage]) -> None:
    left = stages[len(review.estimates) :]
    moves = [*filter(None, takewhile(bool, (stage.move for stage in left)))]
    job = partial(jobs.estimates, *_situation(tree, left[0]), moves, SECONDS_A_GLANCE)
    review.estimates += advice.answer(person, job, SECONDS_A_PART)
    services.keep_review(review)


def _look(person: str, review: Review, tree: Tree, stages: list[Stage]) -> None:
    stage, move = _suspects(stages, review.estimates)[len(review.losses)]
    job = partial(jobs.loss_by, move, *_situation(tree, stage), SECONDS_A_LOOK)
    loss, better = advice.answer(person, job, SECONDS_A_LOOK)
    review.losses.append([stage.number, *loss, write_point(better)])
    services.keep_review(review)


def _situation(tree: Tree, stage: Stage) -> tuple[Position, list[Point]]:
    return tree.position_at(stage.step), advice.recent_dots(tree, stage.step)


def _suspects(stages: list[Stage], estimates: list[list[float]]) -> list[tuple[Stage, Move]]:
    """The moves after which the estimate fell most."""
    drops = {
        (stage, move): Estimate(*before).above(Estimate(*after), move.colour)
        for stage, (before, after) in zip(stages, pairwise(estimates), strict=False)
        if (move := stage.move)
    }
    return nlargest(LOOKS, drops, key=lambda suspect: drops[suspect].at_least(STANDARD_ERRORS))


def mistakes_among(losses: list[tuple[int, float, float, str]]) -> list[Json]:
    """Only the losses that chance in the playouts does not explain."""
    sure = [
        {"move": number, "loss": round(dots), "better": better}
        for number, dots, error, better in losses
        if Estimate(dots, error).at_least(STANDARD_ERRORS) >= SMALLEST_MISTAKE
    ]
    return sorted(nlargest(MISTAKES_MARKED, sure, key=itemgetter("loss")), key=itemgetter("move"))
