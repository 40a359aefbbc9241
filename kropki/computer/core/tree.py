"""Monte Carlo tree search, steered by the network and by all-moves-as-first values (RAVE)."""

import math
from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    BLUE,
    EMPTY,
    Board,
    copy_board,
    final_lead,
    is_won_instantly,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.features import Policy, is_lively
from kropki.computer.core.forecast import Forecast
from kropki.computer.core.moves import play
from kropki.computer.core.network import Network, Sight, appeal, describe, look_over
from kropki.computer.core.playouts import Shortlist, play_out
from kropki.computer.core.structs import Array, Struct

NODES = 1 << 14
BRANCHES = 40
DEPTH = 64
ROOT = 0

_VISITS_TO_EXPAND = 7
_PRIOR_TEMPERATURE = 1.15
_CURIOSITY = 0.55
_DOUBT, _DOUBT_WEIGHT = 0.08, 4.0
"""An untried move starts out this much worse than its node, as if by this many playouts."""
_MOST_HEARSAY = 55.0
"""How many visits a move's all-moves-as-first value can come to outweigh."""
_HORIZON = 0.35
"""The share of a playout in which a move counts towards that value."""
_MARGIN_SCALE = 1.25
_WORTH_OF_THE_WIN = 0.2

Edges = Annotated[Array, np.float32, NODES, BRANCHES]


class Tree(Struct):
    """Each node keeps the network's favourite moves, best first. Values are for its mover."""

    par: float
    """The lead for Blue that the forecast expects, and that is therefore worth nothing."""
    spread: float
    size: int
    branches: Annotated[Array, np.int16, NODES]
    move: Annotated[Array, np.int16, NODES, BRANCHES]
    child: Annotated[Array, np.int16, NODES, BRANCHES]
    prior: Edges
    visits: Edges
    value_sum: Edges
    later_visits: Edges
    """Playouts in which the mover took this point at any time, weighted by how soon."""
    later_value_sum: Edges

    lead_sum: Annotated[Array, np.float64, BRANCHES]
    wins: Annotated[Array, np.float64, BRANCHES]
    """Both for the root's moves only."""
    path: Annotated[Array, np.int32, DEPTH, 2]


@compiled
def _insert(tree: Tree, node: int, point: int, logit: float) -> None:
    at = tree.branches[node]
    tree.branches[node] = min(at + 1, BRANCHES)
    while at > 0 and tree.prior[node, at - 1] < logit:
        if at < BRANCHES:
            tree.prior[node, at] = tree.prior[node, at - 1]
            tree.move[node, at] = tree.move[node, at - 1]
        at -= 1
    if at < BRANCHES:
        tree.prior[node, at], tree.move[node, at] = logit, point


@compiled
def expand(
    tree: Tree,
    board: Board,
    scratch: Board,
    policy: Policy,
    network: Network,
    forecast: Forecast,
    sight: Sight,
) -> int:
    """Adds a node for the board. It has no moves if none would matter."""
    node = tree.size
    tree.size += 1
    tree.branches[node] = 0
    look_over(sight, board)
    has_waiting_move = False
    for index in range(board.width * board.height):
        point = board.points[index]
        if board.colour[point] != EMPTY:
            continue
        if not is_lively(board, point):
            # Idle moves are all alike, so one is enough. A neutral point must go before a pool.
            if has_waiting_move or (board.pool[point] != EMPTY and board.free > board.room):
                continue
            has_waiting_move = True
        describe(sight, board, scratch, policy, forecast, point)
        _insert(tree, node, point, appeal(network, sight))
    best, total = tree.prior[node, 0], 0.0
    for branch in range(tree.branches[node]):
        tree.prior[node, branch] = math.exp((tree.prior[node, branch] - best) / _PRIOR_TEMPERATURE)
        total += tree.prior[node, branch]
    for branch in range(tree.branches[node]):
        tree.prior[node, branch] /= total
        tree.child[node, branch] = ROOT
        tree.visits[node, branch] = tree.value_sum[node, branch] = 0
        tree.later_visits[node, branch] = tree.later_value_sum[node, branch] = 0
    return node


@compiled
def _select(tree: Tree, node: int) -> int:
    visits = value_sum = 0.0
    for branch in range(tree.branches[node]):
        visits += tree.visits[node, branch]
        value_sum += tree.value_sum[node, branch]
    usual = value_sum / max(visits, 1.0)
    curiosity = _CURIOSITY * math.sqrt(visits + 1)
    best, highest = 0, -1e9
    for branch in range(tree.branches[node]):
        own, later = tree.visits[node, branch], tree.later_visits[node, branch]
        hearsay = tree.later_value_sum[node, branch] + _DOUBT_WEIGHT * (usual - _DOUBT)
        hearsay /= later + _DOUBT_WEIGHT
        trust = 1 + later * _MOST_HEARSAY / (later + _MOST_HEARSAY)
        value = (tree.value_sum[node, branch] + trust * hearsay) / (own + trust)
        urgency = value + curiosity * tree.prior[node, branch] / (1 + own)
        if urgency > highest:
            best, highest = branch, urgency
    return best


@compiled
def _worth(tree: Tree, lead: int) -> float:
    """For Blue, from -1 to 1. The margin counts as well as the win, being far less noisy."""
    margin = (lead - tree.par) / (_MARGIN_SCALE * tree.spread)
    margin /= math.sqrt(1 + margin * margin)
    return (1 - _WORTH_OF_THE_WIN) * margin + _WORTH_OF_THE_WIN * lead / (abs(lead) + 1)


@compiled
def _back_up(tree: Tree, root: Board, end: Board, depth: int) -> None:
    lead = final_lead(end)
    worth = math.copysign(1, lead) if is_won_instantly(end) else _worth(tree, lead)
    horizon = _HORIZON * (end.turn - root.turn) + 4
    for level in range(depth):
        node, taken, mover = tree.path[level, 0], tree.path[level, 1], root.to_move ^ level & 1
        value = worth if mover == BLUE else -worth
        tree.visits[node, taken] += 1
        tree.value_sum[node, taken] += value
        for branch in range(tree.branches[node]):
            point = tree.move[node, branch]
            delay = end.placed_at[point] - root.turn - level - 1
            weight = (end.dot[point] == mover) * max(0.0, 1 - delay / horizon)
            tree.later_visits[node, branch] += weight
            tree.later_value_sum[node, branch] += weight * value
    own_lead = lead if root.to_move == BLUE else -lead
    tree.lead_sum[tree.path[0, 1]] += own_lead
    tree.wins[tree.path[0, 1]] += (own_lead > 0) + (own_lead == 0) / 2


@compiled
def simulate(
    tree: Tree,
    root: Board,
    board: Board,
    scratch: Board,
    policy: Policy,
    network: Network,
    forecast: Forecast,
    sight: Sight,
    shortlist: Shortlist,
    playouts: int,
) -> None:
    for _ in range(playouts):
        copy_board(board, root)
        node, depth = ROOT, 0
        while True:
            branch = _select(tree, node)
            tree.path[depth, 0], tree.path[depth, 1] = node, branch
            depth += 1
            play(board, tree.move[node, branch])
            if depth == DEPTH or board.free == 0 or is_won_instantly(board):
                break
            if tree.child[node, branch] == ROOT:
                if tree.visits[node, branch] < _VISITS_TO_EXPAND or tree.size == NODES:
                    break
                child = expand(tree, board, scratch, policy, network, forecast, sight)
                tree.child[node, branch] = child
            node = tree.child[node, branch]
        play_out(board, policy, shortlist)
        _back_up(tree, root, board, depth)
