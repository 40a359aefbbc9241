"""The search tree: PUCT as in AlphaGo Zero (Silver et al. 2017), with KataGo's score utility.

A playout is `select_leaf`, one evaluation by the network, and `expand_leaf`.
"""

import math
from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    BLUE,
    EMPTY,
    MAX_POINTS,
    NOBODY,
    TERRITORY,
    Board,
    copy_board,
    final_lead,
    is_won_instantly,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.features import NetworkInput
from kropki.computer.core.moves import play
from kropki.computer.core.outcome import is_decided, is_useful_move
from kropki.computer.core.structs import Array, Struct

MAX_NODES = 1 << 15
MAX_EDGES = 32
ROOT = 0
ANY_EDGE = -1
POLICY, OWNERSHIP, MARGIN, VARIANCE, HUMAN_POLICY = range(5)
NUM_HEADS = 5
MIN_VARIANCE = 0.04
LOGISTIC_SCALE = math.pi / math.sqrt(3)
"""The final margin is taken to be logistic. This is its standard deviation at a scale of 1."""
_MIN_PRIOR = 1e-30
"""Keeps a prior's logarithm finite."""

Nodes = Annotated[Array, np.float64, MAX_NODES]


class Tree(Struct):
    """A node has an edge for each of its likeliest moves, by falling prior.

    A node's sums are for the player who moved to reach it.
    """

    c_puct: float
    fpu_reduction: float
    policy_temperature: float
    human_weight: float
    win_weight: float
    score_scale: float
    """The lead, in dots, that is the unit of the score utility."""
    komi: float
    dots_per_logit: float
    """The lead that a move must gain over a likelier one, for each unit between their logits."""

    score_centre: float
    """Blue's lead at which the score utility is 0."""
    root_sign: int
    """1 if Blue is to move at the root, and -1 if Red is."""
    size: int
    leaf: int
    leaf_spread: float
    mover_bias: float
    """How many dots the network overrates the side to move by, on this board."""
    bias_samples: float
    output: Annotated[Array, np.float32, NUM_HEADS * MAX_POINTS]
    """The network's answer for the leaf: one plane for each head."""

    parent: Annotated[Array, np.int16, MAX_NODES]
    raw_lead: Nodes
    """Blue's lead by the network alone, with komi."""
    visits: Nodes
    utility_sum: Nodes
    lead_sum: Nodes
    win_sum: Nodes
    edge_count: Annotated[Array, np.int16, MAX_NODES]
    move: Annotated[Array, np.int16, MAX_NODES, MAX_EDGES]
    child: Annotated[Array, np.int16, MAX_NODES, MAX_EDGES]
    """`ROOT` stands for a move that has not been tried."""
    prior: Annotated[Array, np.float32, MAX_NODES, MAX_EDGES]


@compiled
def _select_edge(tree: Tree, node: int) -> int:
    """Returns the edge with the highest PUCT score. An untried one is valued below its parent."""
    tried = 0.0
    for edge in range(tree.edge_count[node]):
        tried += tree.prior[node, edge] * (tree.child[node, edge] != ROOT)
    first_play = -tree.utility_sum[node] / tree.visits[node] - tree.fpu_reduction * math.sqrt(tried)
    exploration = tree.c_puct * math.sqrt(tree.visits[node])
    utility_per_logit = tree.dots_per_logit * (1 - tree.win_weight) / tree.score_scale
    best, best_puct = 0, -1e9
    for edge in range(tree.edge_count[node]):
        child, puct = tree.child[node, edge], exploration * tree.prior[node, edge]
        if child == ROOT:
            puct += first_play
        else:
            puct = puct / (1 + tree.visits[child]) + tree.utility_sum[child] / tree.visits[child]
            # Untried moves are spared, so that a surprise is as likely to be seen.
            puct += utility_per_logit * math.log(tree.prior[node, edge] / tree.prior[node, 0])
        if puct > best_puct:
            best, best_puct = edge, puct
    return best


@compiled
def _back_up(tree: Tree, board: Board, lead: float, win_chance: float) -> None:
    """Adds Blue's estimates for the leaf, whose position is `board`, to it and its ancestors."""
    score = (lead - tree.score_centre) / tree.score_scale
    utility = (1 - tree.win_weight) * score / math.sqrt(1 + score * score)
    utility += tree.win_weight * (2 * win_chance - 1)
    if is_won_instantly(board):
        utility = 2 * win_chance - 1
    node, sign = tree.leaf, -1 if board.to_move == BLUE else 1
    while True:
        tree.visits[node] += 1
        tree.utility_sum[node] += sign * utility
        tree.lead_sum[node] += sign * lead
        tree.win_sum[node] += 0.5 + sign * (win_chance - 0.5)
        if node == ROOT:
            return
        node, sign = tree.parent[node], -sign


@compiled
def select_leaf(tree: Tree, root: Board, board: Board, first_edge: int) -> bool:
    """Walks to a leaf on `board`, and returns whether the network must evaluate it.

    If not, the game is decided there, and its result has been backed up.
    """
    copy_board(board, root)
    node = ROOT
    while tree.edge_count[node]:
        is_forced = node == ROOT and first_edge != ANY_EDGE
        edge = first_edge if is_forced else _select_edge(tree, node)
        play(board, tree.move[node, edge])
        if tree.child[node, edge] == ROOT:
            tree.size += 1
            tree.child[node, edge], tree.parent[tree.size] = tree.size, node
        node = tree.child[node, edge]
    tree.leaf = node
    if node != ROOT and is_decided(board):
        lead = final_lead(board) - tree.komi * (not is_won_instantly(board))
        _back_up(tree, board, lead, (lead > 0) + (lead == 0) / 2)
        return False
    return True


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
def set_edges(tree: Tree, board: Board, net_input: NetworkInput, human_weight: float) -> None:
    """Gives the leaf its likeliest moves, by a blend of the two policies in `tree.output`."""
    node, area = tree.leaf, board.width * board.height
    tree.edge_count[node] = 0
    must_enter_pool, has_idle_move = board.free == board.pool_points, False
    for index in range(area):
        point = net_input.points[index]
        if board.colour[point] != EMPTY:
            continue
        # Idle moves are all alike, so one is enough, except where a pool's points differ.
        if not (is_useful_move(board, point) or (must_enter_pool and board.variant != TERRITORY)):
            if has_idle_move or (board.pool[point] != NOBODY and not must_enter_pool):
                continue
            has_idle_move = True
        own, human = tree.output[POLICY * area + index], tree.output[HUMAN_POLICY * area + index]
        _insert_edge(tree, node, point, own + human_weight * (human - own))
    best, total = tree.prior[node, 0], 0.0
    for edge in range(tree.edge_count[node]):
        tree.prior[node, edge] = math.exp((tree.prior[node, edge] - best) / tree.policy_temperature)
        total += tree.prior[node, edge]
    for edge in range(tree.edge_count[node]):
        tree.prior[node, edge] = max(_MIN_PRIOR, tree.prior[node, edge] / total)


@compiled
def _update_mover_bias(tree: Tree, leaf_sign: int) -> None:
    """The likeliest move should leave the lead as it was, so what it changes is bias.

    Small errors in far parts of a large board add up to several dots, and flip with each move. They
    would make a move look better or worse only by how deeply it was searched.
    """
    parent = tree.parent[tree.leaf]
    if tree.child[parent, 0] == tree.leaf:
        sample = leaf_sign * (tree.raw_lead[tree.leaf] - tree.raw_lead[parent]) / 2
        tree.bias_samples += 1
        tree.mover_bias += (sample - tree.mover_bias) / tree.bias_samples


@compiled
def expand_leaf(tree: Tree, board: Board, net_input: NetworkInput) -> None:
    """Gives the leaf its edges and backs up its value, both from `tree.output`."""
    set_edges(tree, board, net_input, tree.human_weight)
    area, gain, variance = board.width * board.height, 0.0, MIN_VARIANCE
    for index in range(area):
        gain += tree.output[MARGIN * area + index]
        variance += tree.output[VARIANCE * area + index]
    held = board.captive_lead + board.pool_point_lead / 2 * (board.variant == TERRITORY)
    sign = 1 if board.to_move == BLUE else -1
    tree.raw_lead[tree.leaf] = held + sign * gain - tree.komi
    tree.leaf_spread = math.sqrt(variance)
    if tree.leaf == ROOT:
        tree.root_sign = sign
    else:
        _update_mover_bias(tree, sign)
    tree.score_centre = tree.raw_lead[ROOT] - tree.root_sign * tree.mover_bias
    lead = tree.raw_lead[tree.leaf] - sign * tree.mover_bias
    _back_up(tree, board, lead, 0.5 + math.tanh(LOGISTIC_SCALE * lead / tree.leaf_spread / 2) / 2)
