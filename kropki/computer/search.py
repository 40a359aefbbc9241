"""One search of one position: ownership playouts first, for the network, and then the tree."""

import math
import time
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from kropki.computer.core import ownership, tree
from kropki.computer.core.board import BLUE, Board
from kropki.computer.core.network import NetworkInput
from kropki.computer.core.playouts import MoveSampler
from kropki.computer.weights import Weights

OWNERSHIP_PLAYOUTS = 24
OWNERSHIP_TIME_SHARE = 0.25
_BASELINE_VISITS = 4
"""The weight, in visits, of the ownership playouts' mean in each root move's estimates."""
_MIN_LEAD_STDEV_DOTS = 1.5
_MOVES_PER_BATCH = 1500
"""Playout moves between two readings of the clock: about a millisecond's worth."""


class Budget(NamedTuple):
    """A search stops at whichever limit it meets first."""

    playouts: float = math.inf
    deadline: float = math.inf
    clock: Callable[[], float] = time.monotonic

    @property
    def seconds_left(self) -> float:
        return self.deadline - self.clock()

    def part(self, share: float, playouts: float) -> "Budget":
        """Returns a budget of so many playouts and a share of the time that is left."""
        return Budget(playouts, self.clock() + share * max(0, self.seconds_left), self.clock)


class MoveInfo(NamedTuple):
    """A move of the root, with estimates for the player who makes it."""

    point: int
    prior: float
    visits: float
    win_chance: float
    lead: float


class Search:
    def __init__(self, board: Board, weights: Weights, seed: int = 0) -> None:
        self.board = board
        self.ownership = ownership.Ownership.zeroed()
        self.playouts = 0
        self._weights = weights
        self._tree = tree.Tree.zeroed()
        self._playout_board, self._scratch = Board.zeroed(), Board.zeroed()
        self._sampler, self._net_input = MoveSampler.zeroed(), NetworkInput.zeroed()
        self._sampler.rng_state = seed

    def estimate_ownership(self, budget: Budget) -> None:
        """Runs ownership playouts until there are `budget.playouts`, and always at least one."""
        shared = (self.ownership, self.board, self._scratch, self._weights.policy, self._sampler)
        while self.ownership.playouts < (budget.playouts if budget.seconds_left > 0 else 1):
            ownership.sample_ownership(*shared)

    def run(self, budget: Budget, *, early_stop: bool = False) -> None:
        """Grows the tree until the budget is spent, after estimating ownership if that is missing.

        With `early_stop`, it ends once no move can overtake the most visited one.
        """
        if not self.ownership.playouts:
            self.estimate_ownership(budget.part(OWNERSHIP_TIME_SHARE, OWNERSHIP_PLAYOUTS))
        self._tree.expected_lead = self.blue_lead
        self._tree.lead_stdev = max(_MIN_LEAD_STDEV_DOTS, self.lead_stdev)
        shared = (self._scratch, *self._weights, self.ownership, self._net_input)
        tree.expand(self._tree, self.board, *shared)
        batch, start = 1 + _MOVES_PER_BATCH // (self.board.free + 20), budget.clock()
        while self.playouts < budget.playouts and budget.seconds_left > 0:
            playouts = int(min(batch, budget.playouts - self.playouts))
            tree.simulate(
                self._tree, self.board, self._playout_board, *shared, self._sampler, playouts
            )
            self.playouts += playouts
            playouts_per_second = self.playouts / max(1e-6, budget.clock() - start)
            playouts_left = min(
                budget.playouts - self.playouts, playouts_per_second * budget.seconds_left
            )
            if early_stop and self._visit_margin() > playouts_left:
                return

    def _visit_margin(self) -> float:
        """Returns how many more visits the root's best move has than the next."""
        second, first = np.sort(self._tree.visits[tree.ROOT])[-2:]
        return float(first - second)

    @property
    def blue_lead(self) -> float:
        """Blue's mean final lead in the ownership playouts."""
        return float(self.ownership.lead_sum / self.ownership.playouts)

    @property
    def lead_stdev(self) -> float:
        """The standard deviation of the final lead in the ownership playouts."""
        mean_square = self.ownership.lead_square_sum / self.ownership.playouts
        return math.sqrt(max(0, mean_square - self.blue_lead**2))

    def move_infos(self) -> list[MoveInfo]:
        """Returns the root's moves, the most visited first.

        The estimates of a seldom visited move are pulled towards the ownership playouts' mean.
        """
        stats = self._tree
        lead = self.blue_lead if self.board.to_move == BLUE else -self.blue_lead
        chance = NormalDist(0, stats.lead_stdev).cdf(lead)
        visits = stats.visits[tree.ROOT]
        chances = (stats.wins + _BASELINE_VISITS * chance) / (visits + _BASELINE_VISITS)
        leads = (stats.lead_sum + _BASELINE_VISITS * lead) / (visits + _BASELINE_VISITS)
        columns = (stats.move[tree.ROOT], stats.prior[tree.ROOT], visits, chances, leads)
        count = stats.edge_count[tree.ROOT]
        found = map(MoveInfo, *(column[:count].tolist() for column in columns))
        return sorted(found, key=lambda info: -info.visits)
