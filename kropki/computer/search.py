"""One search of one position: a forecast first, since the network reads it, and then the tree."""

import math
import time
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from kropki.computer.core import forecast, tree
from kropki.computer.core.board import BLUE, Board
from kropki.computer.core.network import Sight
from kropki.computer.core.playouts import Shortlist
from kropki.computer.weights import Weights

FORECAST_PLAYOUTS = 24
FORECAST_SHARE = 0.25
_FORECAST_WEIGHT = 4
_SMALLEST_SPREAD = 1.5
_POINTS_IN_A_BATCH = 1500
"""About a millisecond of playouts, between looks at the clock."""


class Budget(NamedTuple):
    """A search stops at whichever limit it meets first."""

    playouts: float = math.inf
    deadline: float = math.inf
    clock: Callable[[], float] = time.monotonic

    @property
    def seconds_left(self) -> float:
        return self.deadline - self.clock()

    def part(self, share: float, playouts: float) -> "Budget":
        """A share of the time that is left."""
        return Budget(playouts, self.clock() + share * max(0, self.seconds_left), self.clock)


class Branch(NamedTuple):
    """A move of the root, with estimates for the player who makes it."""

    point: int
    prior: float
    visits: float
    win_chance: float
    lead: float


class Search:
    def __init__(self, board: Board, weights: Weights, seed: int = 0) -> None:
        self.board = board
        self.forecast = forecast.Forecast.zeroed()
        self.playouts = 0
        self._weights = weights
        self._tree = tree.Tree.zeroed()
        self._ahead, self._scratch = Board.zeroed(), Board.zeroed()
        self._shortlist, self._sight = Shortlist.zeroed(), Sight.zeroed()
        self._shortlist.dice = seed

    def foresee(self, budget: Budget) -> None:
        """Extends the forecast to the budget's playouts. The first is made even if time is up."""
        shared = (self.forecast, self.board, self._scratch, self._weights.policy, self._shortlist)
        while self.forecast.playouts < (budget.playouts if budget.seconds_left > 0 else 1):
            forecast.extend_forecast(*shared)

    def run(self, budget: Budget, *, stops_when_decided: bool = False) -> None:
        """Grows the tree, after a forecast if there is none yet."""
        if not self.forecast.playouts:
            self.foresee(budget.part(FORECAST_SHARE, FORECAST_PLAYOUTS))
        self._tree.par = self.blue_lead
        self._tree.spread = max(_SMALLEST_SPREAD, self.spread)
        shared = (self._scratch, *self._weights, self.forecast, self._sight)
        tree.expand(self._tree, self.board, *shared)
        batch, start = 1 + _POINTS_IN_A_BATCH // (self.board.free + 20), budget.clock()
        while self.playouts < budget.playouts and budget.seconds_left > 0:
            playouts = int(min(batch, budget.playouts - self.playouts))
            tree.simulate(self._tree, self.board, self._ahead, *shared, self._shortlist, playouts)
            self.playouts += playouts
            pace = self.playouts / max(1e-6, budget.clock() - start)
            to_come = min(budget.playouts - self.playouts, pace * budget.seconds_left)
            if stops_when_decided and self._head_start() > to_come:
                return

    def _head_start(self) -> float:
        """How many more visits the best move has than the next."""
        second, first = np.sort(self._tree.visits[tree.ROOT])[-2:]
        return float(first - second)

    @property
    def blue_lead(self) -> float:
        """By the forecast."""
        return float(self.forecast.lead_sum / self.forecast.playouts)

    @property
    def spread(self) -> float:
        """The standard deviation of the forecast's leads."""
        mean_square = self.forecast.square_sum / self.forecast.playouts
        return math.sqrt(max(0, mean_square - self.blue_lead**2))

    def branches(self) -> list[Branch]:
        """The most visited first. The forecast steadies the estimates of the seldom visited."""
        grown = self._tree
        lead = self.blue_lead if self.board.to_move == BLUE else -self.blue_lead
        chance = NormalDist(0, grown.spread).cdf(lead)
        visits = grown.visits[tree.ROOT]
        chances = (grown.wins + _FORECAST_WEIGHT * chance) / (visits + _FORECAST_WEIGHT)
        leads = (grown.lead_sum + _FORECAST_WEIGHT * lead) / (visits + _FORECAST_WEIGHT)
        columns = (grown.move[tree.ROOT], grown.prior[tree.ROOT], visits, chances, leads)
        found = map(Branch, *(column[: grown.branches[tree.ROOT]].tolist() for column in columns))
        return sorted(found, key=lambda branch: -branch.visits)
