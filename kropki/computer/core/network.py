"""The policy network, which gives the search its priors: one hidden layer, run for each point.

Every input is an index that picks a row of weights, so the layer is a sum of rows.
"""

from itertools import accumulate
from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    AROUND,
    EMPTY,
    MARGIN,
    MAX_POINTS,
    NO_POINT,
    NOBODY,
    OUTSIDE,
    STRIDE,
    Board,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.features import FEATURES_PER_MOVE, NUM_FEATURES, PlayoutPolicy, features
from kropki.computer.core.ladders import CHASE_WINS, read_ladder
from kropki.computer.core.ownership import Ownership
from kropki.computer.core.structs import Array, Struct
from kropki.computer.core.threats import MIN_CAPTURE_CLASS, NUM_THREAT_CLASSES, threat_to

HIDDEN_UNITS = 32
_WINDOW_RANGE = range(-MARGIN, MARGIN + 1)
WINDOW = tuple((x, y) for y in _WINDOW_RANGE for x in _WINDOW_RANGE if x * x + y * y <= 10)
_WINDOW_OFFSETS = np.array([y * STRIDE + x for x, y in WINDOW])

NUM_POINT_CLASSES = 18
"""A point's class is its `Board.status` as the mover sees it, or one of the following."""
_OWN_POOL, _OWN_DOOMED, _OWN_THREATENED = 6, 7, 17
_ENEMY_POOL, _ENEMY_DOOMED, _ENEMY_THREATENED = 14, 16, 8

_DISTANCE_BUCKETS = 12
_LINE_BUCKETS = 8
_INPUT_SIZES = (
    *[NUM_POINT_CLASSES] * len(WINDOW),
    *[len(WINDOW) + _DISTANCE_BUCKETS] * 2,
    *[NUM_THREAT_CLASSES] * 3,
    CHASE_WINS + 1,
    _LINE_BUCKETS,
    *[6 * 6] * 5,
)
INPUT_OFFSETS = np.array([0, *accumulate(_INPUT_SIZES)])
"""The first row of each input in `Network.rows`, in the order of `encode_point`."""
NUM_INPUTS = len(_INPUT_SIZES)
NUM_ROWS = sum(_INPUT_SIZES)
_WINDOW_SIZE = len(WINDOW)


class Network(Struct):
    rows: Annotated[Array, np.float32, NUM_ROWS, HIDDEN_UNITS]
    output: Annotated[Array, np.float32, HIDDEN_UNITS]
    direct: Annotated[Array, np.float32, NUM_FEATURES]
    """Weights for the playouts' features, which bypass the hidden layer."""


class NetworkInput(Struct):
    """The class of every point, the inputs for one move, and a buffer for the hidden layer."""

    point_classes: Annotated[Array, np.int8, MAX_POINTS]
    inputs: Annotated[Array, np.int16, NUM_INPUTS + FEATURES_PER_MOVE]
    hidden: Annotated[Array, np.float32, HIDDEN_UNITS]


@compiled
def encode_board(net_input: NetworkInput, board: Board) -> None:
    """Fills in the class of every point, from the side of the player to move."""
    mover = board.to_move
    for point in range((board.height + 2 * MARGIN + 1) * STRIDE):
        colour, pool, point_class = board.colour[point], board.pool[point], OUTSIDE
        if colour == EMPTY:
            point_class = 0 if pool == NOBODY else _OWN_POOL if pool == mover else _ENEMY_POOL
        elif board.status[point] != OUTSIDE:
            point_class = board.status[point] ^ 8 * mover
            if pool == 1 - colour:
                point_class = _OWN_DOOMED if colour == mover else _ENEMY_DOOMED
            elif threat_to(board, colour, point) >= MIN_CAPTURE_CLASS:
                point_class = _OWN_THREATENED if colour == mover else _ENEMY_THREATENED
        net_input.point_classes[point] = point_class


@compiled
def _relative_position(dot: int, point: int) -> int:
    """Returns a dot's index in the window round a point, or a distance bucket after those."""
    x, y = dot % STRIDE - point % STRIDE, dot // STRIDE - point // STRIDE
    if x * x + y * y <= 10:
        for index in range(_WINDOW_SIZE):
            if _WINDOW_OFFSETS[index] == dot - point:
                return index
    bucket = (
        _DISTANCE_BUCKETS - 1
        if dot == NO_POINT
        else min((abs(x) + abs(y) + max(abs(x), abs(y))) // 3, _DISTANCE_BUCKETS - 2)
    )
    return _WINDOW_SIZE + bucket


@compiled
def _ownership_bucket(ownership: Ownership, count: int) -> int:
    """Returns a bucket from 1 to 5 for the share of the playouts that `count` is."""
    share = count / max(1, ownership.playouts)
    return 1 + (share > 0.05) + (share > 0.2) + (share > 0.45) + (share > 0.8)


@compiled
def _neighbour_features(
    board: Board, ownership: Ownership, colour: int, point: int
) -> tuple[int, int]:
    """Returns two inputs about a player's dots around a point.

    The first encodes their lowest and highest risk of capture, and the second the sizes of their
    two largest groups.
    """
    min_risk, max_risk, label, largest, second = 5, 0, NO_POINT, 0, 0
    for step in AROUND:
        dot = point + step
        if board.colour[dot] == colour:
            risk = _ownership_bucket(ownership, ownership.counts[1 - colour, dot])
            min_risk, max_risk = min(min_risk, risk), max(max_risk, risk)
            size = board.group_size[board.group[dot]]
            size = 1 + (size > 1) + (size > 3) + (size > 8) + (size > 20)
            if board.group[dot] != label:
                second = max(second, min(size, largest))
                if size > largest:
                    label, largest = board.group[dot], size
    return min_risk * 6 + max_risk, largest * 6 + second


@compiled
def encode_point(
    net_input: NetworkInput,
    board: Board,
    scratch: Board,
    policy: PlayoutPolicy,
    ownership: Ownership,
    point: int,
) -> None:
    """Fills in the inputs for a move at a free point. Call `encode_board` first."""
    mover, enemy = board.to_move, 1 - board.to_move
    for index in range(_WINDOW_SIZE):
        net_input.inputs[index] = (
            INPUT_OFFSETS[index] + net_input.point_classes[point + _WINDOW_OFFSETS[index]]
        )
    own_risk, own_groups = _neighbour_features(board, ownership, mover, point)
    enemy_risk, enemy_groups = _neighbour_features(board, ownership, enemy, point)
    others = (
        _relative_position(board.last, point),
        _relative_position(board.before_last, point),
        np.int64(board.threat[mover, point]),
        np.int64(board.threat[enemy, point]),
        np.int64(threat_to(board, mover, point)),
        read_ladder(board, scratch, point),
        min(board.line[point], _LINE_BUCKETS - 1),
        own_risk,
        enemy_risk,
        own_groups,
        enemy_groups,
        _ownership_bucket(ownership, ownership.counts[mover, point]) * 6
        + _ownership_bucket(ownership, ownership.counts[enemy, point]),
    )
    for index, value in enumerate(others):
        net_input.inputs[_WINDOW_SIZE + index] = INPUT_OFFSETS[_WINDOW_SIZE + index] + value
    for index, feature in enumerate(features(board, policy, point)):
        net_input.inputs[NUM_INPUTS + index] = feature


@compiled
def policy_logit(network: Network, net_input: NetworkInput) -> float:
    """Returns the network's logit for the move that `encode_point` last encoded."""
    for unit in range(HIDDEN_UNITS):
        net_input.hidden[unit] = 0
    for index in range(NUM_INPUTS):
        row = net_input.inputs[index]
        for unit in range(HIDDEN_UNITS):
            net_input.hidden[unit] += network.rows[row, unit]
    total = np.float32(0)
    for unit in range(HIDDEN_UNITS):
        total += max(net_input.hidden[unit], np.float32(0)) * network.output[unit]
    for index in range(NUM_INPUTS, NUM_INPUTS + FEATURES_PER_MOVE):
        total += network.direct[net_input.inputs[index]]
    return float(total)
