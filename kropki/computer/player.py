"""The computer's answers to the site: a move, and whether it accepts a count."""

import math
import time
from collections.abc import Callable, Sequence
from random import Random

from kropki.colours import Colour
from kropki.computer import endings
from kropki.computer.boards import SIDES, board_of
from kropki.computer.closing import move_at
from kropki.computer.core.compiling import compile_all
from kropki.computer.core.moves import close_overdue
from kropki.computer.levels import LEVEL
from kropki.computer.search import Budget, Search
from kropki.computer.thought import Candidate, Thought
from kropki.computer.weights import load_weights
from kropki.errors import GameOver
from kropki.grid import Point
from kropki.position import Position

CANDIDATES = 4
_PLAYOUTS_FOR_A_COUNT = 200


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
    deadline, random = clock() + seconds, Random(seed)
    board = board_of(position, recent)
    close_overdue(board, board.to_move, False)
    search = Search(board if board.free else board_of(position, recent), load_weights(), random.getrandbits(63))
    search.run(Budget(min(playouts, LEVEL[level].playouts), deadline, clock))
    candidates = tuple(
        Candidate(move_at(position, search.board, branch.point), branch.win_chance, branch.lead)
        for branch in LEVEL[level].rank(search.branches(), random)[:CANDIDATES]
    )
    return Thought(candidates, endings.is_settled(search), endings.is_hopeless(search))


def accepts_count(
    position: Position, recent: Sequence[Point], colour: Colour, *, seconds: float
) -> bool:
    """Whether the computer, playing `colour`, agrees to count now. Either side may be to move."""
    warm_up()
    budget = Budget(_PLAYOUTS_FOR_A_COUNT, time.monotonic() + seconds)
    # The same answer each time, so that asking again and again gains nothing.
    search = Search(board_of(position, recent), load_weights(), seed=0)
    search.foresee(budget)
    return endings.is_count_fair(search, SIDES.index(colour))
