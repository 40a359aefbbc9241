"""What runs in the computer's child processes. Only they import the search, and with it Numba.

Each job gets a deadline as a `time.time()` value, so time in the queue comes off its thinking.
A `Reviewer`'s job ignores it, because its result must not depend on the load.
"""

import time
from collections.abc import Sequence

from kropki import Colour, Point
from kropki.computer import code_cache
from kropki.computer.reviewing import Analysis, Reviewer
from kropki.computer.thought import Thought
from kropki.position import Position

MIN_THINKING_SECONDS = 0.03
# A scan works for this share of the time that it waited. So it gets its part of a busy computer,
# and on a quiet one no move waits for more than one of its searches.
SCAN_SHARE_OF_WAIT = 1 / 3
MAX_SCAN_SECONDS = 1.0


def prepare() -> bool:
    """Loads the search, and returns whether it had to be compiled and is now in the cache."""
    from kropki.computer import player

    was_cached = code_cache.is_complete()
    player.warm_up()
    code_cache.mark_complete()
    return not was_cached and code_cache.is_complete()


def think(
    position: Position, recent: Sequence[Point], level: int, deadline: float, *, komi: float = 0
) -> Thought:
    from kropki.computer import player

    seconds = _seconds_until(deadline)
    return player.think(position, recent, level=level, seconds=seconds, seed=None, komi=komi)


def accepts_count(
    position: Position, recent: Sequence[Point], colour: Colour, deadline: float
) -> bool:
    from kropki.computer import player

    return player.accepts_count(position, recent, colour, seconds=_seconds_until(deadline))


def analyse(
    reviewer: Reviewer, position: Position, recent: Sequence[Point], deadline: float
) -> Analysis:
    return reviewer.analyse(position, recent)


def scan(
    reviewer: Reviewer,
    positions: Sequence[tuple[Position, Sequence[Point]]],
    queued_at: float,
    deadline: float,
) -> list[Analysis]:
    """Analyses the first of the positions, and as many more as its wait has earned."""
    began = time.time()
    until = began + min(MAX_SCAN_SECONDS, (began - queued_at) * SCAN_SHARE_OF_WAIT)
    analyses = []
    for position, recent in positions:
        analyses.append(reviewer.analyse(position, recent))
        if time.time() >= until:
            break
    return analyses


def _seconds_until(deadline: float) -> float:
    return max(MIN_THINKING_SECONDS, deadline - time.time())
