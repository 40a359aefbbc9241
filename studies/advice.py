"""The computer's opinion of a position, and of a finished game."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from operator import itemgetter
from typing import TypeVar

from django.utils.translation import gettext as _

from games import children, states
from games.computer import jobs, pool
from games.models import Game
from games.rules.policy import check_computer_plays
from games.trees import tree_of
from kropki import Colour
from kropki.computer.thought import LEVELS
from kropki.errors import GameOver
from kropki.notation import write_point
from kropki.position import Move, Position
from kropki.serial import Json, turn_json
from kropki.tree import Tree
from studies import services
from studies.models import Review

T = TypeVar("T")

SECONDS_TO_SUGGEST = 2.0
SECONDS_A_REVIEWED_MOVE = 0.15
# A review is done in short parts, so that other people's questions come in between.
SECONDS_A_PART = 1.0
LONGEST_WAIT = 20
MISTAKES_MARKED = 5
SMALLEST_MISTAKE = 2.0


class NoAdvice(Exception):
    pass


def suggest(person: str, tree: Tree, position: Position) -> list[Json]:
    check_computer_plays(tree.options.variant)
    if position.result:
        raise GameOver
    recent = [step.turn.dot for step in tree.steps if isinstance(step.turn, Move)]
    if _is_being_played(position, len(recent)):
        raise NoAdvice(_("This position is from a game in progress."))
    thought = _answer(person, partial(jobs.think, position, recent, LEVELS[-1]), SECONDS_TO_SUGGEST)
    return [
        {**turn_json(move), "win_chance": round(chance, 2), "lead": round(lead, 1)}
        for move, chance, lead in thought.candidates
    ]


def review(person: str, game: Game) -> Json:
    """Does the next part of the review, if any is left, and says what is known so far."""
    check_computer_plays(game.options.variant)
    if not game.ended_at:
        raise NoAdvice(_("This position is from a game in progress."))
    tree = tree_of(game)
    line = [
        (index, turn)
        for index in tree.main_line()
        if isinstance(turn := tree.steps[index].turn, Move)
    ]
    moves = [move for _index, move in line]
    estimates = Review.objects.filter(game=game).values_list("estimates", flat=True).first() or []
    if (done := len(estimates)) < len(moves):
        position = tree.position_at(tree.steps[line[done][0]].parent)
        recent = [move.dot for move in moves[:done]]
        job = partial(jobs.best_moves, position, recent, moves[done:], SECONDS_A_REVIEWED_MOVE)
        for best in _answer(person, job, SECONDS_A_PART):
            estimates.append(
                [round(best.lead * _sign(best.move.colour), 1), write_point(best.move.dot)]
            )
        services.keep_review(game, estimates)
    return {"done": len(estimates), "moves": len(moves), "mistakes": _mistakes(moves, estimates)}


def _mistakes(moves: list[Move], estimates: list[tuple[float, str]]) -> list[Json]:
    losses = [
        {"move": number, "loss": round((before - after) * _sign(move.colour)), "better": better}
        for number, (move, ((before, better), (after, _next))) in enumerate(
            zip(moves, pairwise(estimates), strict=False), start=1
        )
        if better != write_point(move.dot)
        and (before - after) * _sign(move.colour) >= SMALLEST_MISTAKE
    ]
    largest = sorted(losses, key=itemgetter("loss"), reverse=True)[:MISTAKES_MARKED]
    return sorted(largest, key=itemgetter("move"))


def _sign(colour: Colour) -> int:
    return 1 if colour is Colour.BLUE else -1


def _is_being_played(position: Position, moves: int) -> bool:
    options = position.options
    alike = Game.objects.running().filter(width=options.width, height=options.height, moves=moves)
    return moves > 0 and any(
        states.state_of(game).position.board.dots == position.board.dots for game in alike
    )


def _answer(person: str, job: Callable[[float], T], seconds: float) -> T:
    try:
        return pool.ask(person, job, seconds).result(LONGEST_WAIT)
    except pool.Busy as busy:
        raise NoAdvice(str(busy)) from None
    except (children.ChildFailed, TimeoutError):
        raise NoAdvice(_("The computer is not ready. Try again in a minute.")) from None
