"""The playout policy's features: five indices for a move, each of which picks a learned weight."""

from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    BLUE,
    GROUND,
    MAX_POINTS,
    NOBODY,
    STRIDE,
    Board,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.patterns import IDLE, NO_DIRECTION, NUM_CONTACTS, NUM_PATTERNS
from kropki.computer.core.structs import Array, Struct
from kropki.computer.core.threats import MIN_CAPTURE_CLASS, NUM_THREAT_CLASSES, threat_to

_PATTERN_OFFSET = 0
_CONTACT_OFFSET = _PATTERN_OFFSET + NUM_PATTERNS
_TACTIC_OFFSET = _CONTACT_OFFSET + NUM_CONTACTS * 4
_DISTANCE_OFFSET = _TACTIC_OFFSET + NUM_THREAT_CLASSES * NUM_THREAT_CLASSES * 3 * 3 * 2 * 2
NUM_FEATURES = _DISTANCE_OFFSET + 6 * 6 * 4
FEATURES_PER_MOVE = 5
IDLE_FEATURES = slice(_CONTACT_OFFSET + IDLE * 4, _TACTIC_OFFSET)


def _offset_tables() -> tuple[Array, Array]:
    """Returns the direction and the distance class of each offset between two points."""
    directions = np.full(2 * MAX_POINTS, NO_DIRECTION, np.int8)
    directions[MAX_POINTS + np.array(AROUND)] = range(8)
    distances = np.full(2 * MAX_POINTS, 5, np.int8)
    for y in range(-2, 3):
        for x in range(-2, 3):
            distances[MAX_POINTS + y * STRIDE + x] = (1, 2, 4, 5, 8).index(x * x + y * y or 1)
    return directions, distances


_DIRECTION, _DISTANCE = _offset_tables()


class PlayoutPolicy(Struct):
    """The playouts' learned weights, and the tables from `patterns` that index them."""

    patterns: Annotated[Array, np.int16, NO_DIRECTION + 1, 1 << 16]
    contacts: Annotated[Array, np.int16, 2, 1 << 16]
    odds: Annotated[Array, np.float32, NUM_FEATURES]
    """A playout picks a move in proportion to the product of its features' odds."""


@compiled
def is_useful_move(board: Board, point: int) -> bool:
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
def features(board: Board, policy: PlayoutPolicy, point: int) -> tuple[int, int, int, int, int]:
    """Returns the indices in `policy.odds` of a move's five features.

    They are the 3×3 pattern, that pattern with the last dot's place in it, the strings beside the
    point, the threats there, and the distances to the last two dots and the edge.
    """
    colour = board.to_move
    around = board.around[point]
    if colour != BLUE:
        around = (around >> 8 | around << 8) & 0xFFFF
    direction = _DIRECTION[MAX_POINTS + board.last - point]
    reply = policy.patterns[direction, around] * (direction != NO_DIRECTION)

    statuses = 0
    for step in BESIDE:
        statuses = statuses << 4 | board.status[point + step]
    contact, line = policy.contacts[colour, statuses], min(board.line[point], 3)

    threat, pool = threat_to(board, colour, point), board.pool[point]
    tactic = board.threat[colour, point] * NUM_THREAT_CLASSES + board.threat[1 - colour, point]
    tactic = tactic * 3 + (threat > 0) + (threat >= MIN_CAPTURE_CLASS)
    tactic = tactic * 3 + (pool if pool == NOBODY else pool ^ colour)
    tactic = (tactic * 2 + ((contact & 3 == 0) & (line > 0))) * 2 + (direction == NO_DIRECTION)

    distance = _DISTANCE[MAX_POINTS + board.last - point] * 6
    distance = (distance + _DISTANCE[MAX_POINTS + board.before_last - point]) * 4 + line
    return (
        _PATTERN_OFFSET + policy.patterns[NO_DIRECTION, around],
        _PATTERN_OFFSET + reply,
        _CONTACT_OFFSET + contact * 4 + line,
        _TACTIC_OFFSET + tactic,
        _DISTANCE_OFFSET + distance,
    )
