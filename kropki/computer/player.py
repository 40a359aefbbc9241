"""The computer's public functions: choosing a move, and answering an offer to count."""

import math
import time
from collections.abc import Callable, Sequence
from random import Random

from kropki.colours import Colour
from kropki.computer.boards import COLOURS, board_of
from kropki.computer.closing import move_at
from kropki.computer.core.board import Board
from kropki.computer.core.compiling import compile_all
from kropki.computer.core.moves import close_remaining_pools
from kropki.computer.endings import MIN_ENDING_PLAYOUTS, Evaluation
from kropki.computer.levels import LEVEL_SETTINGS
from kropki.computer.search import OWNERSHIP_PLAYOUTS, OWNERSHIP_TIME_SHARE, Budget, Search
from kropki.computer.thought import Candidate, Thought
from kropki.computer.weights import load_weights
from kropki.errors import GameOver
from kropki.grid import Point
from kropki.position import Position

MAX_CANDIDATES = 4
_COUNT_OFFER_PLAYOUTS = 200
_RESIGN_WIN_CHANCE = 0.01
_MOVE_OVERHEAD_SECONDS = 0.002
"""Seconds kept back for the rules engine to judge the candidates."""


def warm_up() -> None:
    """Compiles or loads the search and its weights. Otherwise the first question does so."""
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
    """Chooses a move on territory rules, at a level from 1 to 5. A full board raises `GameOver`.

    `recent` is the last dots played, newest last, and may be empty. The search ends after `seconds`
    by `clock`, or after `playouts`. A seed gives the same result again unless the time runs out.
    """
    if not position.board.free:
        raise GameOver
    warm_up()
    settings, deadline = LEVEL_SETTINGS[level], clock() + seconds - _MOVE_OVERHEAD_SECONDS
    budget = Budget(min(playouts, settings.playouts), deadline, clock)
    random = Random(seed)
    search = Search(board_to_search(position, recent), load_weights(), random.getrandbits(63))
    evaluation = _evaluate(search, budget)
    search.run(budget, early_stop=True)
    move_infos = search.move_infos()
    candidates = tuple(
        Candidate(move_at(position, search.board, info.point), info.win_chance, info.lead)
        for info in settings.rank(move_infos, random)[:MAX_CANDIDATES]
    )
    is_reliable = bool(search.ownership.playouts >= MIN_ENDING_PLAYOUTS)
    # The tree may have found what the playouts alone miss.
    best = move_infos[0]
    gains_nothing = best.lead < evaluation.expected_lead + 1
    return Thought(
        candidates,
        wants_count=is_reliable and evaluation.is_settled and gains_nothing,
        resigns=is_reliable and evaluation.is_hopeless and best.win_chance < _RESIGN_WIN_CHANCE,
        spread=max(1.0, search.lead_stdev),
    )


def accepts_count(
    position: Position, recent: Sequence[Point], colour: Colour, *, seconds: float
) -> bool:
    """Whether the computer, playing `colour`, agrees to count now. Either side may be to move."""
    warm_up()
    budget = Budget(_COUNT_OFFER_PLAYOUTS, time.monotonic() + seconds)
    # One seed, so that asking again and again gains nothing.
    search = Search(board_of(position, recent), load_weights(), seed=0)
    search.estimate_ownership(budget)
    return Evaluation.of(search, COLOURS.index(colour)).is_count_fair


def board_to_search(position: Position, recent: Sequence[Point]) -> Board:
    """Builds the search's board, and closes the pools that the mover must close with any dot."""
    board = board_of(position, recent)
    close_remaining_pools(board, board.to_move, False)
    return board if board.free else board_of(position, recent)


def _evaluate(search: Search, budget: Budget) -> Evaluation:
    """Evaluates the position for the mover, with more playouts if the game seems to be over."""
    search.estimate_ownership(budget.part(OWNERSHIP_TIME_SHARE, OWNERSHIP_PLAYOUTS))
    evaluation = Evaluation.of(search, search.board.to_move)
    if evaluation.is_settled or evaluation.is_hopeless:
        search.estimate_ownership(budget.part(OWNERSHIP_TIME_SHARE, MIN_ENDING_PLAYOUTS))
    return Evaluation.of(search, search.board.to_move)
