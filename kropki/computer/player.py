"""The computer's answers to the site: a move, and whether it accepts a count."""

import math
import time
from collections.abc import Callable, Sequence
from random import Random

from kropki.colours import Colour
from kropki.computer.boards import SIDES, board_of
from kropki.computer.closing import move_at
from kropki.computer.core.board import Board
from kropki.computer.core.compiling import compile_all
from kropki.computer.core.moves import close_overdue
from kropki.computer.endings import PLAYOUTS_TO_BE_SURE, Outlook
from kropki.computer.levels import LEVEL
from kropki.computer.search import FORECAST_PLAYOUTS, FORECAST_SHARE, Budget, Search
from kropki.computer.thought import Candidate, Thought
from kropki.computer.weights import load_weights
from kropki.errors import GameOver
from kropki.grid import Point
from kropki.position import Position

CANDIDATES = 4
_PLAYOUTS_FOR_A_COUNT = 200
_NO_CHANCE = 0.01
_TO_FINISH = 0.002
"""Seconds kept back for the rules engine to judge the candidates."""


def warm_up() -> None:
    """Compiles or loads all that thinking needs, which the first thought does otherwise."""
    compile_all()
    load_weights()


def think(
    position: Position,
    recent: Sequence[Point],
    *,
    level: int,
    seconds: float,
    seed: int | None,
    playouts: float = math.inf,
    clock: Callable[[], float] = time.monotonic,
) -> Thought:
    """Chooses a move on territory rules. `recent` is the last few dots, newest last.

    A seed gives the same thought again if the search ends by its playouts and not by the clock.
    """
    if not position.board.free:
        raise GameOver
    warm_up()
    budget = Budget(min(playouts, LEVEL[level].playouts), clock() + seconds - _TO_FINISH, clock)
    random = Random(seed)
    search = Search(board_to_search(position, recent), load_weights(), random.getrandbits(63))
    outlook = _outlook(search, budget)
    search.run(budget, stops_when_decided=True)
    branches = search.branches()
    candidates = tuple(
        Candidate(move_at(position, search.board, branch.point), branch.win_chance, branch.lead)
        for branch in LEVEL[level].rank(branches, random)[:CANDIDATES]
    )
    is_sure = bool(search.forecast.playouts >= PLAYOUTS_TO_BE_SURE)
    # The tree may have found what the playouts alone miss.
    best = branches[0]
    return Thought(
        candidates,
        wants_count=is_sure and outlook.is_settled and best.lead < outlook.expected + 1,
        resigns=is_sure and outlook.is_hopeless and best.win_chance < _NO_CHANCE,
        spread=max(1.0, search.spread),
    )


def accepts_count(
    position: Position, recent: Sequence[Point], colour: Colour, *, seconds: float
) -> bool:
    """Whether the computer, playing `colour`, agrees to count now. Either side may be to move."""
    warm_up()
    budget = Budget(_PLAYOUTS_FOR_A_COUNT, time.monotonic() + seconds)
    # One seed, so that asking again and again gains nothing.
    search = Search(board_of(position, recent), load_weights(), seed=0)
    search.foresee(budget)
    return Outlook.of(search, SIDES.index(colour)).is_count_fair


def board_to_search(position: Position, recent: Sequence[Point]) -> Board:
    """With the pools closed that the mover must close whatever the dot."""
    board = board_of(position, recent)
    close_overdue(board, board.to_move, False)
    return board if board.free else board_of(position, recent)


def _outlook(search: Search, budget: Budget) -> Outlook:
    """A glance at the forecast, and a longer look if the game seems to be over."""
    search.foresee(budget.part(FORECAST_SHARE, FORECAST_PLAYOUTS))
    outlook = Outlook.of(search, search.board.to_move)
    if outlook.is_settled or outlook.is_hopeless:
        search.foresee(budget.part(FORECAST_SHARE, PLAYOUTS_TO_BE_SURE))
    return Outlook.of(search, search.board.to_move)
