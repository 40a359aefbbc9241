"""Finds a game's largest mistakes: it scans every position, then analyses the largest drops.

It works in short batches, so that other people's jobs can run in between. Each batch is run
by one request, on one worker, and everyone else who asks meanwhile is told its progress.
"""

import time
from functools import partial
from heapq import nlargest
from itertools import pairwise, takewhile
from operator import itemgetter
from typing import NamedTuple

from games.computer import fair_play, jobs, pool
from games.history.trees import tree_of
from games.models import Game
from games.rules.permissions import check_computer_plays
from kropki import Point
from kropki.computer.thought import Estimate
from kropki.notation import write_point
from kropki.position import Move, Position
from kropki.serial import Json
from kropki.tree import Tree
from runtime import page_slots
from studies import advice, services
from studies.models import Review

SCAN_SECONDS = 0.15
ANALYSIS_SECONDS = 1.2
BATCH_SECONDS = 1.0
MAX_MOVES_ANALYSED = 12
MAX_MISTAKES = 5
MIN_MISTAKE_DOTS = 1.5
STANDARD_ERRORS = 2.5


class Stage(NamedTuple):
    """A position that gets an estimate."""

    step: int
    move: Move | None = None
    """The move that was played from it, if any."""
    number: int = 0
    """That move's number."""


def advance(client: pool.Client, game: Game, user_id: int | None) -> Json:
    """Runs the review's next batch, and returns its progress. The last one gives the mistakes."""
    check_computer_plays(game.options.variant)
    if not game.ended_at:
        raise fair_play.GameInProgress
    fair_play.check_not_seated(user_id)
    tree = tree_of(game)
    stages = _stages(tree)
    review = Review.objects.filter(game=game).first() or Review(game=game)
    to_scan, to_analyse = (
        len(stages),
        min(MAX_MOVES_ANALYSED, sum(bool(stage.move) for stage in stages)),
    )
    if not review.estimates:
        fair_play.check_record(user_id, game, tree)
    if len(review.estimates) < to_scan or len(review.losses) < to_analyse:
        with services.claimed_review(game) as claimed:
            if claimed is None:
                with page_slots.released():
                    time.sleep(BATCH_SECONDS)
            elif len(claimed.estimates) < to_scan:
                _scan(client, claimed, tree, stages)
            elif len(claimed.losses) < to_analyse:
                _analyse(client, claimed, tree, stages)
        review = Review.objects.filter(game=game).first() or review
    is_done = len(review.estimates) >= to_scan and len(review.losses) >= to_analyse
    if is_done:
        # A stored review may be older than the game that it would now help.
        fair_play.check_record(user_id, game, tree)
    return {
        "done": len(review.estimates) * SCAN_SECONDS + len(review.losses) * ANALYSIS_SECONDS,
        "total": to_scan * SCAN_SECONDS + to_analyse * ANALYSIS_SECONDS,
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


def _scan(client: pool.Client, review: Review, tree: Tree, stages: list[Stage]) -> None:
    remaining = stages[len(review.estimates) :]
    moves = [*filter(None, takewhile(bool, (stage.move for stage in remaining)))]
    job = partial(
        jobs.estimates, *_position_and_recent_dots(tree, remaining[0]), moves, SCAN_SECONDS
    )
    review.estimates += advice.run_in_pool(client, job, BATCH_SECONDS)


def _analyse(client: pool.Client, review: Review, tree: Tree, stages: list[Stage]) -> None:
    stage, move = _largest_drops(stages, review.estimates)[len(review.losses)]
    job = partial(jobs.loss_by, move, *_position_and_recent_dots(tree, stage), ANALYSIS_SECONDS)
    loss, better = advice.run_in_pool(client, job, ANALYSIS_SECONDS)
    review.losses.append([stage.number, *loss, write_point(better)])


def _position_and_recent_dots(tree: Tree, stage: Stage) -> tuple[Position, list[Point]]:
    return tree.position_at(stage.step), advice.recent_dots(tree, stage.step)


def _largest_drops(stages: list[Stage], estimates: list[list[float]]) -> list[tuple[Stage, Move]]:
    """Returns the moves after which the mover's estimated lead fell most."""
    drops = {
        (stage, move): Estimate(*before).above(Estimate(*after), move.colour)
        for stage, (before, after) in zip(stages, pairwise(estimates), strict=False)
        if (move := stage.move)
    }
    return nlargest(
        MAX_MOVES_ANALYSED, drops, key=lambda candidate: drops[candidate].at_least(STANDARD_ERRORS)
    )


def mistakes_among(losses: list[tuple[int, float, float, str]]) -> list[Json]:
    """Returns the largest losses that are statistically significant, in the order of play."""
    significant = [
        {"move": number, "loss": round(dots), "better": better}
        for number, dots, error, better in losses
        if Estimate(dots, error).at_least(STANDARD_ERRORS) >= MIN_MISTAKE_DOTS
    ]
    return sorted(
        nlargest(MAX_MISTAKES, significant, key=itemgetter("loss")), key=itemgetter("move")
    )
