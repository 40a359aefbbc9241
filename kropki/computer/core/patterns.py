"""Tables that give the surroundings of a free point an id, the same in all eight symmetries."""

import numpy as np

from kropki.computer.core.board import BLUE, FREE_EDGE, FREE_INNER, GROUNDED, RED
from kropki.computer.core.structs import Array

NO_DIRECTION = 8
NUM_PATTERNS = 4048
IDLE = 6 * 6 * 2 * 4
"""The contact id of a point beside which nothing can be captured or walled off."""
NUM_CONTACTS = IDLE + 1

_OFF_BOARD = (0, 0b10000011, 0b00001110, 0b00111000, 0b11100000)
_CORNERS = (0b10001111, 0b00111110, 0b11111000, 0b11100011)


def pattern_table() -> Array:
    """Returns the id of each 3×3 pattern, or 0 for one that cannot occur.

    The table is indexed by the direction of the last dot, and by `Board.around` with the mover's
    dots in the low byte.
    """
    codes = np.arange(1 << 16)
    codes = codes[np.isin(codes & codes >> 8, _OFF_BOARD + _CORNERS)]
    canonical = np.full((NO_DIRECTION + 1, len(codes)), 1 << 30)
    for sign in (1, -1):
        for turn in range(0, 8, 2):
            image = [(sign * direction + turn) % 8 for direction in range(8)]
            transformed = sum((codes >> old & 0x101) << new for old, new in enumerate(image))
            canonical = np.minimum(
                canonical, np.array([*image, NO_DIRECTION])[:, None] << 16 | transformed
            )
    can_occur = np.array([*(codes >> 8 + direction & 1 for direction in range(8)), codes >= 0])
    numbers = np.zeros((NO_DIRECTION + 1, 1 << 16), np.int16)
    numbers[:, codes] = np.unique(canonical * can_occur - 1 + can_occur, return_inverse=True)[1]
    return numbers


def contact_table() -> Array:
    """Returns the id of each contact: the way that a point touches the strings beside it.

    The table is indexed by the mover, and by the statuses of the four points beside as hexadecimal
    digits. An id encodes each player's weakest string there, whether the mover has a grounded one,
    and, in its lowest two bits, how many liberties beyond the first a dot would have.
    """
    statuses = np.arange(1 << 16) >> np.arange(0, 16, 4)[:, None] & 15
    strengths = statuses & 7
    is_dot = (strengths >= 1) & (strengths <= GROUNDED)
    free = np.isin(statuses, (FREE_INNER, FREE_EDGE)).sum(0)
    numbers = np.zeros((2, 1 << 16), np.int16)
    for mover in (BLUE, RED):
        is_own = is_dot & (statuses >> 3 == mover)
        own = np.where(is_own, strengths - 1, GROUNDED).min(0)
        enemy = np.where(is_dot & ~is_own, strengths - 1, GROUNDED).min(0)
        grounds = (is_own & (strengths == GROUNDED)).any(0)
        liberties = free + (is_own * (strengths - 1)).sum(0)
        numbers[mover] = ((own * 6 + enemy) * 2 + grounds) * 4 + np.clip(liberties - 1, 0, 3)
    numbers[:, ((strengths >= GROUNDED) | (statuses == FREE_EDGE)).all(0)] = IDLE
    return numbers
