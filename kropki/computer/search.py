"""One search of one position: a forecast first, since the network reads it, and then the tree."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kropki.computer.core import forecast, tree
from kropki.computer.core.board import BLUE, Board
from kropki.computer.core.network import Sight
from kropki.computer.core.playouts import Shortlist
from kropki.computer.weights import Weights

FORECAST_PLAYOUTS = 24
_FORECAST_SHARE = 0.25
_SMALLEST_SPREAD = 1.5
PARAMS = [1.0, 1.0, 4.0, 80.0, 1.5, 0.2, 0.5, 7, 0.05]


class Budget(NamedTuple):
    """A search stops at whichever limit it meets first."""

    playouts: float = math.inf
    deadline: float = math.inf
    clock: Callable[[], float] = time.monotonic

    @property
    def seconds_left(self) -> float:
        return self.deadline - self.clock()


class Branch(NamedTuple):
    """A move of the root, with estimates for the player who makes it."""

    point: int
    prior: float
    visits: int
    win_chance: float
    lead: float


class Search:
    def __init__(self, board: Board, weights: Weights, seed: int = 0) -> None:
        self.board = board
        self.forecast = forecast.Forecast.zeroed()
        self.playouts = 0
        self._weights = weights
        self._tree = tree.Tree.zeroed()
        self._tree.p[: len(PARAMS)] = PARAMS
        self._ahead, self._scratch = Board.zeroed(), Board.zeroed()
        self._shortlist, self._sight = Shortlist.zeroed(), Sight.zeroed()
        self._shortlist.dice = seed

    def foresee(self, budget: Budget) -> None:
        """Extends the forecast to the budget's playouts, and by one at the least."""
        while True:
            forecast.extend_forecast(
                self.forecast, self.board, self._scratch, self._weights.policy, self._shortlist
            )
            if self.forecast.playouts >= budget.playouts or budget.seconds_left <= 0:
                return

    def run(self, budget: Budget) -> None:
        deadline = budget.clock() + _FORECAST_SHARE * budget.seconds_left
        self.foresee(Budget(FORECAST_PLAYOUTS, deadline, budget.clock))
        self._tree.par = self.forecast.lead_sum / self.forecast.playouts
        self._tree.spread = max(_SMALLEST_SPREAD, self.spread)
        shared = (self._scratch, *self._weights, self.forecast, self._sight)
        tree.expand(self._tree, self.board, *shared)
        # About a millisecond's work between looks at the clock.
        batch = 1 + 1000 // (self.board.free + 20)
        while self.playouts < budget.playouts and budget.seconds_left > 0:
            playouts = int(min(batch, budget.playouts - self.playouts))
            tree.simulate(self._tree, self.board, self._ahead, *shared, self._shortlist, playouts)
            self.playouts += playouts

    @property
    def expected_lead(self) -> float:
        """By the forecast, for the player to move."""
        lead = float(self.forecast.lead_sum / self.forecast.playouts)
        return lead if self.board.to_move == BLUE else -lead

    @property
    def spread(self) -> float:
        """The standard deviation of the forecast's leads."""
        mean_square = self.forecast.square_sum / self.forecast.playouts
        return math.sqrt(max(0, mean_square - self.expected_lead**2))

    def branches(self) -> list[Branch]:
        """The most visited first. The forecast stands in for the playouts that a move lacks."""
        grown, lead = self._tree, self.expected_lead
        chance = (1 + math.erf(lead / max(_SMALLEST_SPREAD, self.spread) / math.sqrt(2))) / 2
        moves, priors = grown.move[tree.ROOT], grown.prior[tree.ROOT]
        visits = grown.visits[tree.ROOT, : grown.branches[tree.ROOT]]
        wins, leads = grown.wins, grown.lead_sum
        return [
            Branch(
                int(moves[at]),
                float(priors[at]),
                int(visits[at]),
                float((wins[at] + chance) / (visits[at] + 1)),
                float((leads[at] + lead) / (visits[at] + 1)),
            )
            for at in np.argsort(-visits, kind="stable")
        ]
