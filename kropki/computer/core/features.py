"""What a playout notices about a move: five numbers, each of which picks one learned weight."""

from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    BLUE,
    GROUND,
    NOBODY,
    POINTS,
    STRIDE,
    Board,
)
from kropki.computer.core.catches import CATCH_CLASSES, SMALLEST_CAPTURE, threat_to
from kropki.computer.core.compiling import compiled
from kropki.computer.core.shapes import CONTACTS, IDLE, NO_BEARING, SHAPES
from kropki.computer.core.structs import Array, Struct

_SHAPES = 0
_CONTACTS = _SHAPES + SHAPES
_TACTICS = _CONTACTS + CONTACTS * 4
_DISTANCES = _TACTICS + CATCH_CLASSES * CATCH_CLASSES * 3 * 3 * 2 * 2
FEATURES = _DISTANCES + 6 * 6 * 4
FEATURES_OF_A_MOVE = 5
IDLE_FEATURES = slice(_CONTACTS + IDLE * 4, _TACTICS)


def _by_offset() -> tuple[Array, Array]:
    bearings = np.full(2 * POINTS, NO_BEARING, np.int8)
    bearings[POINTS + np.array(AROUND)] = range(8)
    distances = np.full(2 * POINTS, 5, np.int8)
    for y in range(-2, 3):
        for x in range(-2, 3):
            distances[POINTS + y * STRIDE + x] = (1, 2, 4, 5, 8).index(x * x + y * y or 1)
    return bearings, distances


_BEARING, _DISTANCE = _by_offset()


class Policy(Struct):
    shapes: Annotated[Array, np.int16, NO_BEARING + 1, 1 << 16]
    contacts: Annotated[Array, np.int16, 2, 1 << 16]
    odds: Annotated[Array, np.float32, FEATURES]
    """A playout picks a move in proportion to the product of its features' odds."""


@compiled
def is_lively(board: Board, point: int) -> bool:
    """Whether a dot on a free point could change anything but whose turn it is."""
    owner = board.pool[point]
    if owner != NOBODY:
        around = board.around[point]
        return bool(around >> 8 - 8 * owner & 0xFF)
    strings = 0
    for step in BESIDE:
        strings |= board.string[point + step]
    return strings != GROUND


@compiled
def features(board: Board, policy: Policy, point: int) -> tuple[int, int, int, int, int]:
    """The shape; the shape with the last dot; the strings beside; the catches; the distances."""
    colour = board.to_move
    around = board.around[point]
    if colour != BLUE:
        around = (around >> 8 | around << 8) & 0xFFFF
    bearing = _BEARING[POINTS + board.last - point]
    reply = policy.shapes[bearing, around] * (bearing != NO_BEARING)

    statuses = 0
    for step in BESIDE:
        statuses = statuses << 4 | board.status[point + step]
    contact, line = policy.contacts[colour, statuses], min(board.line[point], 3)

    threat, pool = threat_to(board, colour, point), board.pool[point]
    tactic = board.catch[colour, point] * CATCH_CLASSES + board.catch[1 - colour, point]
    tactic = tactic * 3 + (threat > 0) + (threat >= SMALLEST_CAPTURE)
    tactic = tactic * 3 + (pool if pool == NOBODY else pool ^ colour)
    tactic = (tactic * 2 + ((contact & 3 == 0) & (line > 0))) * 2 + (bearing == NO_BEARING)

    distance = _DISTANCE[POINTS + board.last - point] * 6
    distance = (distance + _DISTANCE[POINTS + board.before_last - point]) * 4 + line
    return (
        _SHAPES + policy.shapes[NO_BEARING, around],
        _SHAPES + reply,
        _CONTACTS + contact * 4 + line,
        _TACTICS + tactic,
        _DISTANCES + distance,
    )
