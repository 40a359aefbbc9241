"""What runs in the computer's child processes. Only they import the search, and with it Numba.

Each job gets a deadline as a `time.time()` value, so time in the queue comes off its thinking.
"""

import time
from collections.abc import Sequence
from itertools import takewhile

from kropki import Colour, Point
from kropki.computer import code_cache
from kropki.computer.thought import Estimate, Thought
from kropki.position import Move, Position

MIN_THINKING_SECONDS = 0.03


def prepare() -> bool:
    """Loads the search, and returns whether it had to be compiled and is now in the cache."""
    from kropki.computer import player

    was_cached = code_cache.is_complete()
    player.warm_up()
    code_cache.mark_complete()
    return not was_cached and code_cache.is_complete()


def think(position: Position, recent: Sequence[Point], level: int, deadline: float) -> Thought:
    from kropki.computer import player

    return player.think(position, recent, level=level, seconds=_seconds_until(deadline), seed=None)


def accepts_count(
    position: Position, recent: Sequence[Point], colour: Colour, deadline: float
) -> bool:
    from kropki.computer import player

    return player.accepts_count(position, recent, colour, seconds=_seconds_until(deadline))


def estimates(
    position: Position,
    recent: Sequence[Point],
    moves: Sequence[Move],
    seconds_each: float,
    deadline: float,
) -> list[Estimate]:
    """Estimates the lead in a position, and then after each move in turn until the deadline."""
    from kropki.computer import reviewing

    dots = list(recent)
    found = [reviewing.estimate(position, dots, seconds_each, len(dots))]
    for move in takewhile(lambda _move: time.time() < deadline, moves):
        position = position.after(move)
        dots.append(move.dot)
        found.append(reviewing.estimate(position, dots, seconds_each, len(dots)))
    return found


def loss_by(
    move: Move, position: Position, recent: Sequence[Point], seconds: float, deadline: float
) -> tuple[Estimate, Point]:
    """Estimates how many dots a move lost, and returns that with the best dot.

    It ignores the deadline, because the result is stored and must not depend on the load.
    """
    from kropki.computer import reviewing

    return reviewing.loss_by(move, position, recent, seconds, seed=0)


def _seconds_until(deadline: float) -> float:
    return max(MIN_THINKING_SECONDS, deadline - time.time())
