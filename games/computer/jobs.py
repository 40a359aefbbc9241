"""What runs in the computer's child processes. Only they import the search, and with it Numba.

Each job is told when its answer is due, so time spent in the queue comes off its thinking.
"""

import time
from collections.abc import Sequence

from kropki import Colour, Point
from kropki.computer import code_cache
from kropki.computer.thought import LEVELS, Candidate, Thought
from kropki.position import Move, Position

LEAST_SECONDS = 0.03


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


def best_moves(
    position: Position, recent: Sequence[Point], moves: Sequence[Move], each: float, due: float
) -> list[Candidate]:
    """Before each of the moves in turn, for as many as there is time. There is always one."""
    found, dots = [], list(recent)
    for move in moves:
        found.append(think(position, dots, LEVELS[-1], time.time() + each).candidates[0])
        position = position.after(move)
        dots.append(move.dot)
        if time.time() > due:
            break
    return found


def _until(due: float) -> float:
    return max(LEAST_SECONDS, due - time.time())
