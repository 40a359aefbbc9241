"""Mark Glickman's Glicko-2. The Greek names are those of his paper."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, hypot, log, pi, sqrt
from typing import NamedTuple

TAU = 0.5
MAX_DEVIATION = 350.0
_SCALE = 173.7178
_TOLERANCE = 1e-6


class Strength(NamedTuple):
    """A Glicko-2 rating with its deviation and volatility. The defaults are a new player's."""

    rating: float = 1500.0
    deviation: float = MAX_DEVIATION
    volatility: float = 0.06

    def after_idling(self, periods: float) -> Strength:
        drift = _SCALE * self.volatility * sqrt(periods)
        return self._replace(deviation=min(MAX_DEVIATION, hypot(self.deviation, drift)))

    def after(self, games: Sequence[tuple[Strength, float]]) -> Strength:
        """The strength after one period's games, each an opponent and a score of 1, 0.5 or 0."""
        information = surprise = 0.0
        for opponent, score in games:
            weight = 1 / sqrt(1 + 3 * (opponent.deviation / _SCALE / pi) ** 2)
            expected = 1 / (1 + exp(weight * (opponent.rating - self.rating) / _SCALE))
            information += weight**2 * expected * (1 - expected)
            surprise += weight * (score - expected)
        phi = self.deviation / _SCALE
        sigma = _new_volatility(self.volatility, phi**2 + 1 / information, surprise / information)
        phi = 1 / sqrt(1 / (phi**2 + sigma**2) + information)
        return Strength(self.rating + _SCALE * phi**2 * surprise, _SCALE * phi, sigma)


def _new_volatility(sigma: float, variance: float, delta: float) -> float:
    """Finds the root of the paper's f by the Illinois method."""
    start = log(sigma**2)

    def f(x: float) -> float:
        pull = exp(x) * (delta**2 - variance - exp(x)) / (2 * (variance + exp(x)) ** 2)
        return pull - (x - start) / TAU**2

    a = start
    if delta**2 > variance:
        b = log(delta**2 - variance)
    else:
        b = start - TAU
        while f(b) < 0:
            b -= TAU
    at_a, at_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * at_a / (at_b - at_a)
        at_c = f(c)
        a, at_a = (b, at_b) if at_c * at_b <= 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return exp(a / 2)
