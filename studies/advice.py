"""The computer's opinion of a position."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from django.utils.translation import gettext as _

from games import children, states
from games.computer import jobs, pool
from games.models import Game
from games.rules.policy import check_computer_plays
from kropki.computer.thought import LEVELS
from kropki.errors import GameOver
from kropki.options import MOST_SET_UP_DOTS
from kropki.position import Move, Position
from kropki.serial import Json, turn_json
from kropki.tree import Tree

T = TypeVar("T")

SECONDS_TO_SUGGEST = 2.0
LONGEST_WAIT = 20


class NoAdvice(Exception):
    pass


def suggest(person: str, tree: Tree, position: Position) -> list[Json]:
    check_computer_plays(tree.options.variant)
    if position.result:
        raise GameOver
    recent = [step.turn.dot for step in tree.steps if isinstance(step.turn, Move)]
    check_not_being_played(position)
    thought = answer(person, partial(jobs.think, position, recent, LEVELS[-1]), SECONDS_TO_SUGGEST)
    return [
        {**turn_json(move), "win_chance": round(chance, 2), "lead": round(lead, 1)}
        for move, chance, lead in thought.candidates
    ]


def check_not_being_played(position: Position) -> None:
    """By the dots alone, since a copy may give as set-up dots what the game had as moves."""
    options, dots = position.options, position.board.dots
    placed = sum(each.bit_count() for each in dots)
    alike = Game.objects.running().filter(
        width=options.width,
        height=options.height,
        moves__range=(max(1, placed - MOST_SET_UP_DOTS), placed),
    )
    if any(states.state_of(game).position.board.dots == dots for game in alike):
        raise NoAdvice(_("This position is from a game in progress."))


def answer(person: str, job: Callable[[float], T], seconds: float) -> T:
    try:
        return pool.ask(person, job, seconds).result(LONGEST_WAIT)
    except pool.Busy as busy:
        raise NoAdvice(str(busy)) from None
    except (children.ChildFailed, TimeoutError):
        raise NoAdvice(_("The computer is not ready. Try again in a minute.")) from None
