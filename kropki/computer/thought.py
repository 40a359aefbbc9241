"""What the computer answers. These are plain values, which can cross between processes."""

import math
from typing import NamedTuple

from kropki.colours import BLUE, Colour
from kropki.position import Move

LEVELS = range(1, 6)
DEFAULT_SECONDS = {1: 0.2, 2: 0.2, 3: 0.5, 4: 1.0, 5: 3.0}
"""The most that each level thinks about a move. All but the last usually need far less."""


class Candidate(NamedTuple):
    """A move, with estimates for the player who would make it."""

    move: Move
    win_chance: float
    lead: float
    """The final margin, in dots."""


class Thought(NamedTuple):
    candidates: tuple[Candidate, ...]
    """The move to play, and then the next best few."""
    wants_count: bool
    resigns: bool


class Estimate(NamedTuple):
    dots: float
    error: float
    """One standard error."""

    def above(self, other: "Estimate", colour: Colour) -> "Estimate":
        """How much better this lead of Blue's is than the other, for that colour."""
        gain = self.dots - other.dots
        return Estimate(gain if colour is BLUE else -gain, math.hypot(self.error, other.error))

    def at_least(self, errors: float) -> float:
        return self.dots - errors * self.error
