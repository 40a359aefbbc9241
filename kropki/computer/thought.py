"""The types of the computer's answers. They are plain values, which can be pickled."""

import math
from statistics import NormalDist
from typing import NamedTuple

from kropki.colours import BLUE, Colour
from kropki.position import Move

LEVELS = range(1, 6)
DEFAULT_SECONDS = {1: 0.2, 2: 0.2, 3: 0.5, 4: 1.0, 5: 3.0}
"""The time limit for a move, by level. All but the last level usually need far less."""
_MIN_WIN_CHANCE = 1e-9


class Candidate(NamedTuple):
    """A move, with estimates for the player who would make it."""

    move: Move
    win_chance: float
    lead: float
    """The final margin, in dots."""

    def given(self, dots: float, spread: float) -> "Candidate":
        """Returns the estimates with `dots`, such as komi, added to the player's score.

        The final margin is taken to be normal, with the standard deviation `spread`.
        """
        if not dots:
            return self
        margins = NormalDist(0, spread)
        chance = min(max(self.win_chance, _MIN_WIN_CHANCE), 1 - _MIN_WIN_CHANCE)
        return Candidate(self.move, margins.cdf(margins.inv_cdf(chance) + dots), self.lead + dots)


class Thought(NamedTuple):
    candidates: tuple[Candidate, ...]
    """The move to play, and then the next best few."""
    wants_count: bool
    resigns: bool
    spread: float = 1.0
    """The standard deviation of the final margin, in dots."""


class Estimate(NamedTuple):
    """A number of dots that playouts estimated, such as a lead or a loss."""

    dots: float
    error: float
    """One standard error."""

    def above(self, other: "Estimate", colour: Colour) -> "Estimate":
        """Returns how much better this is for `colour` than `other`. Both are leads for Blue."""
        gain = self.dots - other.dots
        return Estimate(gain if colour is BLUE else -gain, math.hypot(self.error, other.error))

    def at_least(self, errors: float) -> float:
        """Returns the estimate less so many standard errors."""
        return self.dots - errors * self.error
