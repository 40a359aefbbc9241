"""The network that tells the search which moves to look at: one hidden layer, for each point.

Every input is a number that picks a row of weights, so the layer is a sum of rows.
"""

from itertools import accumulate
from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    AROUND,
    BEYOND,
    EMPTY,
    MARGIN,
    NOBODY,
    NOWHERE,
    POINTS,
    STRIDE,
    Board,
)
from kropki.computer.core.catches import CATCH_CLASSES, SMALLEST_CAPTURE, threat_to
from kropki.computer.core.compiling import compiled
from kropki.computer.core.features import FEATURES, FEATURES_OF_A_MOVE, Policy, features
from kropki.computer.core.forecast import Forecast
from kropki.computer.core.ladders import CHASE_WINS, read_ladder
from kropki.computer.core.structs import Array, Struct

HIDDEN = 32
_REACH = range(-MARGIN, MARGIN + 1)
WINDOW = tuple((x, y) for y in _REACH for x in _REACH if x * x + y * y <= 10)
_STEPS = np.array([y * STRIDE + x for x, y in WINDOW])

LOOKS = 18
"""What a point can be: `Board.status` for the mover, or one of the following."""
_OWN_POOL, _OWN_DOOMED, _OWN_THREATENED = 6, 7, 17
_ENEMY_POOL, _ENEMY_DOOMED, _ENEMY_THREATENED = 14, 16, 8

_FAR = 12
_LINES = 8
_SIZES = (
    *[LOOKS] * len(WINDOW),
    *[len(WINDOW) + _FAR] * 2,
    *[CATCH_CLASSES] * 3,
    CHASE_WINS + 1,
    _LINES,
    *[6 * 6] * 5,
)
STARTS = np.array([0, *accumulate(_SIZES)])
"""Where each input's rows begin. They are in the order of `describe`."""
INPUTS = len(_SIZES)
ROWS = sum(_SIZES)
_WINDOW_SIZE = len(WINDOW)


class Network(Struct):
    rows: Annotated[Array, np.float32, ROWS, HIDDEN]
    output: Annotated[Array, np.float32, HIDDEN]
    direct: Annotated[Array, np.float32, FEATURES]
    """Weights for the playouts' features, which bypass the hidden layer."""


class Sight(Struct):
    """A board as the mover sees it, and the inputs for one point of it."""

    looks: Annotated[Array, np.int8, POINTS]
    inputs: Annotated[Array, np.int16, INPUTS + FEATURES_OF_A_MOVE]
    hidden: Annotated[Array, np.float32, HIDDEN]


@compiled
def look_over(sight: Sight, board: Board) -> None:
    mover = board.to_move
    for point in range((board.height + 2 * MARGIN + 1) * STRIDE):
        colour, pool, look = board.colour[point], board.pool[point], BEYOND
        if colour == EMPTY:
            look = 0 if pool == NOBODY else _OWN_POOL if pool == mover else _ENEMY_POOL
        elif board.status[point] != BEYOND:
            look = board.status[point] ^ 8 * mover
            if pool == 1 - colour:
                look = _OWN_DOOMED if colour == mover else _ENEMY_DOOMED
            elif threat_to(board, colour, point) >= SMALLEST_CAPTURE:
                look = _OWN_THREATENED if colour == mover else _ENEMY_THREATENED
        sight.looks[point] = look


@compiled
def _whereabouts(dot: int, point: int) -> int:
    """A dot's place in the window round a point, or else how far off it is."""
    x, y = dot % STRIDE - point % STRIDE, dot // STRIDE - point // STRIDE
    if x * x + y * y <= 10:
        for index in range(_WINDOW_SIZE):
            if _STEPS[index] == dot - point:
                return index
    far = (
        _FAR - 1 if dot == NOWHERE else min((abs(x) + abs(y) + max(abs(x), abs(y))) // 3, _FAR - 2)
    )
    return _WINDOW_SIZE + far


@compiled
def _likelihood(forecast: Forecast, times: int) -> int:
    """From 1 to 5."""
    share = times / max(1, forecast.playouts)
    return 1 + (share > 0.05) + (share > 0.2) + (share > 0.45) + (share > 0.8)


@compiled
def _surroundings(board: Board, forecast: Forecast, colour: int, point: int) -> tuple[int, int]:
    """For a player's dots around a point: the least and most risk; the groups' sizes."""
    least, most, name, largest, second = 5, 0, NOWHERE, 0, 0
    for step in AROUND:
        dot = point + step
        if board.colour[dot] == colour:
            risk = _likelihood(forecast, forecast.taken[1 - colour, dot])
            least, most = min(least, risk), max(most, risk)
            size = board.group_size[board.group[dot]]
            size = 1 + (size > 1) + (size > 3) + (size > 8) + (size > 20)
            if board.group[dot] != name:
                second = max(second, min(size, largest))
                if size > largest:
                    name, largest = board.group[dot], size
    return least * 6 + most, largest * 6 + second


@compiled
def describe(
    sight: Sight, board: Board, scratch: Board, policy: Policy, forecast: Forecast, point: int
) -> None:
    """Fills in the inputs for a free point, once the board has been looked over."""
    mover, enemy = board.to_move, 1 - board.to_move
    for index in range(_WINDOW_SIZE):
        sight.inputs[index] = STARTS[index] + sight.looks[point + _STEPS[index]]
    own_risk, own_groups = _surroundings(board, forecast, mover, point)
    enemy_risk, enemy_groups = _surroundings(board, forecast, enemy, point)
    others = (
        _whereabouts(board.last, point),
        _whereabouts(board.before_last, point),
        np.int64(board.catch[mover, point]),
        np.int64(board.catch[enemy, point]),
        np.int64(threat_to(board, mover, point)),
        read_ladder(board, scratch, point),
        min(board.line[point], _LINES - 1),
        own_risk,
        enemy_risk,
        own_groups,
        enemy_groups,
        _likelihood(forecast, forecast.taken[mover, point]) * 6
        + _likelihood(forecast, forecast.taken[enemy, point]),
    )
    for index, value in enumerate(others):
        sight.inputs[_WINDOW_SIZE + index] = STARTS[_WINDOW_SIZE + index] + value
    for index, feature in enumerate(features(board, policy, point)):
        sight.inputs[INPUTS + index] = feature


@compiled
def appeal(network: Network, sight: Sight) -> float:
    """The logit of the point that was last described."""
    for unit in range(HIDDEN):
        sight.hidden[unit] = 0
    for index in range(INPUTS):
        row = sight.inputs[index]
        for unit in range(HIDDEN):
            sight.hidden[unit] += network.rows[row, unit]
    total = np.float32(0)
    for unit in range(HIDDEN):
        total += max(sight.hidden[unit], np.float32(0)) * network.output[unit]
    for index in range(INPUTS, INPUTS + FEATURES_OF_A_MOVE):
        total += network.direct[sight.inputs[index]]
    return float(total)
