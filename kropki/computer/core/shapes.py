"""Tables that number the surroundings of a free point, alike however they are turned."""

import numpy as np

from kropki.computer.core.board import BLUE, GROUNDED, INNER, OUTER, RED
from kropki.computer.core.structs import Array

NO_BEARING = 8
SHAPES = 4048
IDLE = 6 * 6 * 2 * 4
"""The contact of a point beside which nothing can be captured or walled off."""
CONTACTS = IDLE + 1

_OFF_BOARD = (0, 0b10000011, 0b00001110, 0b00111000, 0b11100000)
_CORNERS = (0b10001111, 0b00111110, 0b11111000, 0b11100011)


def number_shapes() -> Array:
    """By the bearing of the last dot and by `Board.around` with the mover's dots in the low byte.

    Shapes that cannot occur are 0.
    """
    codes = np.arange(1 << 16)
    codes = codes[np.isin(codes & codes >> 8, _OFF_BOARD + _CORNERS)]
    least = np.full((NO_BEARING + 1, len(codes)), 1 << 30)
    for sign in (1, -1):
        for turn in range(0, 8, 2):
            image = [(sign * bearing + turn) % 8 for bearing in range(8)]
            turned = sum((codes >> old & 0x101) << new for old, new in enumerate(image))
            least = np.minimum(least, np.array([*image, NO_BEARING])[:, None] << 16 | turned)
    can_occur = np.array([*(codes >> 8 + bearing & 1 for bearing in range(8)), codes >= 0])
    numbers = np.zeros((NO_BEARING + 1, 1 << 16), np.int16)
    numbers[:, codes] = np.unique(least * can_occur - 1 + can_occur, return_inverse=True)[1]
    return numbers


def number_contacts() -> Array:
    """By the mover and by the statuses of the four points beside, as hexadecimal digits.

    A number tells each player's weakest string there, whether the mover has a grounded one, and,
    in its lowest two bits, how many liberties beyond the first a dot would have.
    """
    statuses = np.arange(1 << 16) >> np.arange(0, 16, 4)[:, None] & 15
    strengths = statuses & 7
    is_dot = (strengths >= 1) & (strengths <= GROUNDED)
    free = np.isin(statuses, (INNER, OUTER)).sum(0)
    numbers = np.zeros((2, 1 << 16), np.int16)
    for mover in (BLUE, RED):
        is_own = is_dot & (statuses >> 3 == mover)
        own = np.where(is_own, strengths - 1, GROUNDED).min(0)
        enemy = np.where(is_dot & ~is_own, strengths - 1, GROUNDED).min(0)
        grounds = (is_own & (strengths == GROUNDED)).any(0)
        liberties = free + (is_own * (strengths - 1)).sum(0)
        numbers[mover] = ((own * 6 + enemy) * 2 + grounds) * 4 + np.clip(liberties - 1, 0, 3)
    numbers[:, ((strengths >= GROUNDED) | (statuses == OUTER)).all(0)] = IDLE
    return numbers
