"""One search of one position."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kropki.computer.core import tree
from kropki.computer.core.board import BLUE, Board
from kropki.computer.core.features import NUM_PLANES, NetworkInput, encode, unpack_planes
from kropki.computer.core.nets import Nets
from kropki.computer.core.structs import Array
from kropki.computer.network import Network

NUM_SYMMETRIES = 8
_PLAYOUTS_PER_CHECK = 8
_PLAYOUTS_PER_VARIANCE = 400
_MIN_TRUSTED_VISITS = 20
_MIN_LINE_VISITS = 3
_DOUBTED_SPREADS = (16, 32)
"""Doubt in the margin grows from none to full between these. On 15×15 there is hardly any."""
_DOUBTED_DOTS_PER_LOGIT = 1.0
_DOUBTED_HUMAN_WEIGHT = 0.5


class Tuning(NamedTuple):
    c_puct: float = 0.25
    """The weight of exploration in PUCT."""
    fpu_reduction: float = 0.04
    """First-play urgency, as in KataGo: how far below its parent an untried move is valued."""
    policy_temperature: float = 1.1
    human_weight: float = 0.0
    """The human policy's share of the logits in the whole tree, where it costs strength."""
    win_weight: float = 0.25
    """The share of the utility that comes from the win chance. The rest is from the margin."""
    score_scale: float = 10.0
    """The unit of the score utility, in dots. It is centred on the root's lead (Wu 2019)."""
    bias_samples: float = 0.5
    """The weight, in samples, of the first guess that the network favours neither side."""


DEFAULT_TUNING = Tuning()


class Budget(NamedTuple):
    """A search stops at whichever limit it meets first."""

    playouts: float = math.inf
    deadline: float = math.inf
    clock: Callable[[], float] = time.monotonic


class MoveInfo(NamedTuple):
    """A move of the root, with estimates for the player who makes it."""

    edge: int
    point: int
    prior: float
    visits: int
    win_chance: float
    lead: float


def turned(grid: Array, symmetry: int) -> Array:
    """Returns one of the eight symmetries of an array whose last two axes are a board."""
    grid = grid[..., :: -1 if symmetry & 1 else 1, :: -1 if symmetry & 2 else 1]
    return grid.swapaxes(-1, -2) if symmetry & 4 else grid


class Search:
    """Evaluates the root as it is made, so that the priors and first estimates are there.

    The whole tree sees the board in one symmetry. The network's errors in far parts of the board
    are then the same for all moves, and cancel.
    """

    def __init__(
        self,
        board: Board,
        network: Network,
        symmetry: int = 0,
        komi: float = 0,
        tuning: Tuning = DEFAULT_TUNING,
    ) -> None:
        self.board, self.komi, self.playouts = board, komi, 0
        self._network, self._tree, self._input = network, tree.Tree.zeroed(), NetworkInput.zeroed()
        self._leaf, self._scratch, self._nets = Board.zeroed(), Board.zeroed(), Nets.zeroed()
        for name, value in {**tuning._asdict(), "komi": komi}.items():
            setattr(self._tree, name, value)
        self._area = area = board.width * board.height
        order = turned(np.arange(area).reshape(board.height, board.width), symmetry)
        self._input.points[:area] = board.points[order.ravel()]
        self._planes = self._input.planes[: NUM_PLANES * area].reshape(1, NUM_PLANES, *order.shape)
        self._output = self._tree.output[: tree.NUM_HEADS * area]
        self.simulate()

        heads = np.empty((tree.NUM_HEADS, area), np.float32)
        heads[:, order.ravel()] = self._output.reshape(heads.shape)
        sign = 1 if board.to_move == BLUE else -1
        self.ownership: Array = sign * heads[tree.OWNERSHIP]
        """The network's view of the root, for Blue, in reading order."""
        self.gains: Array = sign * heads[tree.MARGIN]
        """What it expects each point to add to Blue's lead from here on."""
        self.spread = float(self._tree.leaf_spread)
        self.first_lead = sign * float(self._tree.raw_lead[tree.ROOT])
        """The mover's lead before any search."""

    def lean_on_priors(self, budget: Budget) -> None:
        """Makes natural moves harder to overrule while much is open. Call it before any playout.

        There the margin's errors are as large as the differences between good moves. The root's
        priors then blend both policies, in as many symmetries as there is time for.
        """
        doubt = float(np.interp(self.spread, _DOUBTED_SPREADS, (0, 1)))
        if not doubt:
            return
        heads = self._output.reshape(tree.NUM_HEADS, self._area)
        indices = np.arange(self._area).reshape(self._planes.shape[2:])
        for symmetry in range(1, NUM_SYMMETRIES):
            if budget.clock() >= budget.deadline:
                break
            seen = self._network.evaluate(turned(self._planes, symmetry).copy())
            order = turned(indices, symmetry).ravel()
            heads[:, order] += (seen.reshape(heads.shape) - heads[:, order]) / (symmetry + 1)
        tree.set_edges(self._tree, self._leaf, self._input, doubt * _DOUBTED_HUMAN_WEIGHT)
        self._tree.dots_per_logit = doubt * _DOUBTED_DOTS_PER_LOGIT

    def simulate(self, first_edge: int = tree.ANY_EDGE) -> None:
        """Runs one playout, through the given move of the root if there is one."""
        self.playouts += 1
        if tree.select_leaf(self._tree, self.board, self._leaf, first_edge):
            encode(self._input, self._nets, self._leaf, self._scratch)
            unpack_planes(self._input, self._area)
            self._output[:] = self._network.evaluate(self._planes)
            tree.expand_leaf(self._tree, self._leaf, self._input)

    def run(self, budget: Budget, *, early_stop: bool = True) -> None:
        """Grows the tree until the budget is spent.

        With `early_stop`, it ends once no move can overtake the most visited one, and soon where
        little is at stake.
        """
        limit, start, before = min(budget.playouts, tree.MAX_NODES), budget.clock(), self.playouts
        if early_stop:
            limit = min(limit, _PLAYOUTS_PER_VARIANCE * max(1, self.spread**2))
        while self.playouts < limit and (now := budget.clock()) < budget.deadline:
            done = self.playouts - before
            if early_stop and done and done % _PLAYOUTS_PER_CHECK == 0:
                in_time = (budget.deadline - now) * done / max(1e-6, now - start)
                second, first = np.sort(self._visits(tree.ROOT))[-2:]
                if first - second > min(limit - self.playouts, in_time):
                    return
            self.simulate()

    def move_infos(self) -> list[MoveInfo]:
        """Returns the root's moves, best first. An untried one has the root's mean.

        They go by their visits. But visits lag behind what the search has learned, so those with
        nearly the most go by their leads, less what `lean_on_priors` asks of an unlikely move.
        """
        stats, count = self._tree, self._tree.edge_count[tree.ROOT]
        children = stats.child[tree.ROOT, :count]
        is_tried, visits = children != tree.ROOT, stats.visits[children]
        chances, leads = stats.win_sum[children] / visits, stats.lead_sum[children] / visits
        columns = (
            stats.move[tree.ROOT, :count],
            stats.prior[tree.ROOT, :count],
            self._visits(tree.ROOT)[:count],
            np.where(is_tried, chances, 1 - chances).clip(0, 1),
            np.where(is_tried, leads, -leads),
        )
        found = map(MoveInfo, range(count), *(column.tolist() for column in columns))
        enough = max(_MIN_TRUSTED_VISITS, self._visits(tree.ROOT).max() // 2)

        def merit(info: MoveInfo) -> tuple[int, float]:
            lead = info.lead + stats.dots_per_logit * math.log(info.prior)
            return min(info.visits, enough), lead * bool(info.visits)

        return sorted(found, key=merit, reverse=True)

    def line_after(self, edge: int) -> list[int]:
        """Returns the points that the search expects after a move of the root."""
        node, line = self._tree.child[tree.ROOT, edge], []
        while node != tree.ROOT and (visits := self._visits(node)).max() >= _MIN_LINE_VISITS:
            line.append(int(self._tree.move[node, visits.argmax()]))
            node = self._tree.child[node, visits.argmax()]
        return line

    def _visits(self, node: int) -> Array:
        children = self._tree.child[node]
        return np.asarray(self._tree.visits[children] * (children != tree.ROOT), int)
