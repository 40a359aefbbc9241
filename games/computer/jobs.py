"""What runs in the computer's child processes. Only they import the search, and with it Numba.

Each job is told when its answer is due, so time spent in the queue comes off its thinking.
"""

import time
from collections.abc import Sequence
from itertools import takewhile

from kropki import Colour, Point
from kropki.computer import code_cache
from kropki.computer.thought import Estimate, Thought
from kropki.position import Move, Position

MIN_THINKING_SECONDS = 0.03


def prepare() -> None:
    from kropki.computer import player

    player.warm_up()
    code_cache.mark_complete()


def think(position: Position, recent: Sequence[Point], level: int, due: float) -> Thought:
    from kropki.computer import player

    return player.think(position, recent, level=level, seconds=_until(due), seed=None)


def accepts_count(position: Position, recent: Sequence[Point], colour: Colour, due: float) -> bool:
    from kropki.computer import player

    return player.accepts_count(position, recent, colour, seconds=_until(due))


def estimates(
    position: Position, recent: Sequence[Point], moves: Sequence[Move], each: float, due: float
) -> list[Estimate]:
    """Of the position, and then after each of the moves in turn, for as many as there is time."""
    from kropki.computer import reviewing

    dots = list(recent)
    found = [reviewing.estimate(position, dots, each, len(dots))]
    for move in takewhile(lambda _move: time.time() < due, moves):
        position = position.after(move)
        dots.append(move.dot)
        found.append(reviewing.estimate(position, dots, each, len(dots)))
    return found


def loss_by(
    move: Move, position: Position, recent: Sequence[Point], seconds: float, due: float
) -> tuple[Estimate, Point]:
    """It is not hurried under load, because its answer is kept."""
    from kropki.computer import reviewing

    return reviewing.loss_by(move, position, recent, seconds, seed=0)


def _until(due: float) -> float:
    return max(MIN_THINKING_SECONDS, due - time.time())
