"""What the computer answers. These are plain values, which can cross between processes."""

import math
from statistics import NormalDist
from typing import NamedTuple

from kropki.colours import BLUE, Colour
from kropki.position import Move

LEVELS = range(1, 6)
DEFAULT_SECONDS = {1: 0.2, 2: 0.2, 3: 0.5, 4: 1.0, 5: 3.0}
"""The most that each level thinks about a move. All but the last usually need far less."""
_LEAST_CHANCE = 1e-9


class Candidate(NamedTuple):
    """A move, with estimates for the player who would make it."""

    move: Move
    win_chance: float
    lead: float
    """The final margin, in dots."""

    def given(self, dots: float, spread: float) -> "Candidate":
        """With dots added to the player's score, if the margin is normal with that spread."""
        if not dots:
            return self
        margins = NormalDist(0, spread)
        chance = min(max(self.win_chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
        return Candidate(self.move, margins.cdf(margins.inv_cdf(chance) + dots), self.lead + dots)


class Thought(NamedTuple):
    candidates: tuple[Candidate, ...]
    """The move to play, and then the next best few."""
    wants_count: bool
    resigns: bool
    spread: float = 1.0
    """The standard deviation of the final margin, in dots."""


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
