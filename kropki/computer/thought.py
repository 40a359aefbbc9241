"""The types of the computer's answers. They are plain values, which can be pickled."""

from typing import NamedTuple

from kropki.position import Move

LEVELS = range(1, 9)
DEFAULT_SECONDS = {1: 0.2, 2: 0.2, 3: 0.2, 4: 0.2, 5: 0.5, 6: 0.5, 7: 1.5, 8: 3.0}
"""The time limit for a move, by level. All but the last level usually need far less."""


class Candidate(NamedTuple):
    """A move, with estimates for the player who would make it."""

    move: Move
    win_chance: float
    lead: float
    """The final margin, in dots."""
    line: tuple[Move, ...] = ()
    """The moves that are expected to follow."""


class Thought(NamedTuple):
    """Estimates are for the player to move, and include komi."""

    candidates: tuple[Candidate, ...]
    """The move to play, and then the next best few."""
    wants_count: bool
    """Whether to propose the count after the move, or on old standard rules the end."""
    resigns: bool
    stops: bool = False
    """Whether to press STOP in place of the move."""
    win_chance: float = 0.5
    lead: float = 0.0
    """The final margin with the best play, which a low level may not choose."""
    ownership: tuple[float, ...] = ()
    """For each point in reading order: 1 if it will end in Blue's realm or pool, -1 in Red's."""
