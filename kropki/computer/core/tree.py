"""Monte Carlo tree search: PUCT with the network's priors, and RAVE (all-moves-as-first) values."""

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
from kropki.computer.core.features import PlayoutPolicy, is_useful_move
from kropki.computer.core.moves import play
from kropki.computer.core.network import (
    Network,
    NetworkInput,
    encode_board,
    encode_point,
    policy_logit,
)
from kropki.computer.core.ownership import Ownership
from kropki.computer.core.playouts import MoveSampler, run_playout
from kropki.computer.core.structs import Array, Struct

MAX_NODES = 1 << 14
MAX_EDGES = 40
MAX_DEPTH = 64
ROOT = 0

# The sources below give the methods. The values are this program's own.
EXPANSION_VISITS = 7
"""A move gets a node of its own once it has been visited this often."""
POLICY_TEMPERATURE = 1.15
"""The temperature of the softmax that turns the network's logits into priors."""
C_PUCT = 0.55
"""The weight of exploration in PUCT, as in AlphaGo Zero (Silver et al. 2017)."""
FPU_REDUCTION = 0.08
"""First-play urgency, as in KataGo: an untried move is valued this much below its parent."""
FPU_VISITS = 4.0
"""The weight of that first value, in RAVE visits."""
RAVE_EQUIVALENCE = 55.0
"""The most real visits that a move's RAVE value can weigh as much as.

It is 1 / 4b² in the minimum-error schedule of Gelly and Silver 2011, Monte-Carlo tree search and
rapid action value estimation in computer Go.
"""
RAVE_HORIZON_SHARE = 0.35
"""A later move's weight in RAVE falls to 0 over this share of the playout."""
SCORE_SCALE_STDEVS = 1.25
"""The unit of the score utility, in standard deviations of the lead.

The utility is centred on the expected lead, as in Wu 2019, Accelerating self-play learning in Go.
"""
WIN_UTILITY_WEIGHT = 0.2
"""The share of the utility that comes from who won. The rest comes from the score."""

Edges = Annotated[Array, np.float32, MAX_NODES, MAX_EDGES]


class Tree(Struct):
    """A node has an edge for each of its likeliest moves, by falling prior.

    An edge's values are for the player who makes its move.
    """

    expected_lead: float
    """Blue's mean lead in the ownership playouts, at which the score utility is 0."""
    lead_stdev: float
    size: int
    edge_count: Annotated[Array, np.int16, MAX_NODES]
    move: Annotated[Array, np.int16, MAX_NODES, MAX_EDGES]
    child: Annotated[Array, np.int16, MAX_NODES, MAX_EDGES]
    prior: Edges
    visits: Edges
    value_sum: Edges
    rave_visits: Edges
    """Playouts in which the mover took this point at any time, weighted by how soon."""
    rave_value_sum: Edges

    lead_sum: Annotated[Array, np.float64, MAX_EDGES]
    wins: Annotated[Array, np.float64, MAX_EDGES]
    """Like `lead_sum`, it is kept for the root's edges only, for the player to move."""
    path: Annotated[Array, np.int32, MAX_DEPTH, 2]
    """The node and the edge at each ply of the current playout."""


@compiled
def _insert_edge(tree: Tree, node: int, point: int, logit: float) -> None:
    """Adds a move to a node's edges in order of logit, and drops the last if they are too many."""
    at = tree.edge_count[node]
    tree.edge_count[node] = min(at + 1, MAX_EDGES)
    while at > 0 and tree.prior[node, at - 1] < logit:
        if at < MAX_EDGES:
            tree.prior[node, at] = tree.prior[node, at - 1]
            tree.move[node, at] = tree.move[node, at - 1]
        at -= 1
    if at < MAX_EDGES:
        tree.prior[node, at], tree.move[node, at] = logit, point


@compiled
def expand(
    tree: Tree,
    board: Board,
    scratch: Board,
    policy: PlayoutPolicy,
    network: Network,
    ownership: Ownership,
    net_input: NetworkInput,
) -> int:
    """Adds a node for `board`, with priors from the network, and returns its index."""
    node = tree.size
    tree.size += 1
    tree.edge_count[node] = 0
    encode_board(net_input, board)
    has_idle_move = False
    for index in range(board.width * board.height):
        point = board.points[index]
        if board.colour[point] != EMPTY:
            continue
        if not is_useful_move(board, point):
            # Idle moves are all alike, so one is enough. A neutral point must go before a pool.
            if has_idle_move or (board.pool[point] != EMPTY and board.free > board.pool_points):
                continue
            has_idle_move = True
        encode_point(net_input, board, scratch, policy, ownership, point)
        _insert_edge(tree, node, point, policy_logit(network, net_input))
    best, total = tree.prior[node, 0], 0.0
    for edge in range(tree.edge_count[node]):
        tree.prior[node, edge] = math.exp((tree.prior[node, edge] - best) / POLICY_TEMPERATURE)
        total += tree.prior[node, edge]
    for edge in range(tree.edge_count[node]):
        tree.prior[node, edge] /= total
        tree.child[node, edge] = ROOT
        tree.visits[node, edge] = tree.value_sum[node, edge] = 0
        tree.rave_visits[node, edge] = tree.rave_value_sum[node, edge] = 0
    return node


@compiled
def _select(tree: Tree, node: int) -> int:
    """Returns the edge of a node with the highest PUCT score, its value blended with RAVE."""
    visits = value_sum = 0.0
    for edge in range(tree.edge_count[node]):
        visits += tree.visits[node, edge]
        value_sum += tree.value_sum[node, edge]
    parent_value = value_sum / max(visits, 1.0)
    exploration = C_PUCT * math.sqrt(visits + 1)
    best, best_puct = 0, -1e9
    for edge in range(tree.edge_count[node]):
        edge_visits, rave_visits = tree.visits[node, edge], tree.rave_visits[node, edge]
        rave_value = tree.rave_value_sum[node, edge] + FPU_VISITS * (parent_value - FPU_REDUCTION)
        rave_value /= rave_visits + FPU_VISITS
        rave_weight = 1 + rave_visits * RAVE_EQUIVALENCE / (rave_visits + RAVE_EQUIVALENCE)
        value = tree.value_sum[node, edge] + rave_weight * rave_value
        value /= edge_visits + rave_weight
        puct = value + exploration * tree.prior[node, edge] / (1 + edge_visits)
        if puct > best_puct:
            best, best_puct = edge, puct
    return best


@compiled
def _utility(tree: Tree, lead: int) -> float:
    """Returns the value to Blue of a final lead, from -1 to 1.

    The margin counts as well as the win, being far less noisy.
    """
    margin = (lead - tree.expected_lead) / (SCORE_SCALE_STDEVS * tree.lead_stdev)
    margin /= math.sqrt(1 + margin * margin)
    return (1 - WIN_UTILITY_WEIGHT) * margin + WIN_UTILITY_WEIGHT * lead / (abs(lead) + 1)


@compiled
def _back_up(tree: Tree, root: Board, end: Board, depth: int) -> None:
    """Adds the outcome of a playout that reached `end` to the first `depth` edges of the path."""
    lead = final_lead(end)
    utility = math.copysign(1, lead) if is_won_instantly(end) else _utility(tree, lead)
    horizon = RAVE_HORIZON_SHARE * (end.turn - root.turn) + 4
    for ply in range(depth):
        node, chosen, mover = tree.path[ply, 0], tree.path[ply, 1], root.to_move ^ ply & 1
        value = utility if mover == BLUE else -utility
        tree.visits[node, chosen] += 1
        tree.value_sum[node, chosen] += value
        for edge in range(tree.edge_count[node]):
            point = tree.move[node, edge]
            delay = end.placed_at[point] - root.turn - ply - 1
            weight = (end.dot[point] == mover) * max(0.0, 1 - delay / horizon)
            tree.rave_visits[node, edge] += weight
            tree.rave_value_sum[node, edge] += weight * value
    own_lead = lead if root.to_move == BLUE else -lead
    tree.lead_sum[tree.path[0, 1]] += own_lead
    tree.wins[tree.path[0, 1]] += (own_lead > 0) + (own_lead == 0) / 2


@compiled
def simulate(
    tree: Tree,
    root: Board,
    board: Board,
    scratch: Board,
    policy: PlayoutPolicy,
    network: Network,
    ownership: Ownership,
    net_input: NetworkInput,
    sampler: MoveSampler,
    playouts: int,
) -> None:
    """Runs so many playouts from `root`, each with selection, expansion and backup.

    `board` and `scratch` are overwritten.
    """
    for _ in range(playouts):
        copy_board(board, root)
        node, depth = ROOT, 0
        while True:
            edge = _select(tree, node)
            tree.path[depth, 0], tree.path[depth, 1] = node, edge
            depth += 1
            play(board, tree.move[node, edge])
            if depth == MAX_DEPTH or board.free == 0 or is_won_instantly(board):
                break
            if tree.child[node, edge] == ROOT:
                if tree.visits[node, edge] < EXPANSION_VISITS or tree.size == MAX_NODES:
                    break
                child = expand(tree, board, scratch, policy, network, ownership, net_input)
                tree.child[node, edge] = child
            node = tree.child[node, edge]
        run_playout(board, policy, sampler)
        _back_up(tree, root, board, depth)
