"""Whether anything is left to play for, and who has what when nothing is."""

from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    BESIDE,
    BLUE,
    EMPTY,
    GROUND,
    MAX_POINTS,
    NOBODY,
    OLD_STANDARD,
    RED,
    TERRITORY,
    Board,
    is_won_instantly,
    owner_of,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.structs import Array, Struct
from kropki.computer.core.threats import MIN_CAPTURE_CLASS


class Holdings(Struct):
    """A value for each point in reading order, above 0 for Blue and below it for Red."""

    ownership: Annotated[Array, np.float32, MAX_POINTS]
    """1 inside a realm or a pool."""
    worth: Annotated[Array, np.float32, MAX_POINTS]
    """What the point adds to the score: 1 for a captive, and a half for a counted pool point."""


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
def is_decided(board: Board) -> bool:
    """Whether `final_lead` is the game's result, however long the players go on."""
    if board.free == 0 or is_won_instantly(board):
        return True
    # There the pools must be filled or fed, and no count says what that gives.
    if board.variant == OLD_STANDARD and board.pool_points:
        return False
    for index in range(board.width * board.height):
        point = board.points[index]
        if board.colour[point] != EMPTY:
            continue
        if board.pool[point] == NOBODY and is_useful_move(board, point):
            return False
        if max(board.threat[BLUE, point], board.threat[RED, point]) >= MIN_CAPTURE_CLASS:
            return False
    return True


@compiled
def find_holdings(holdings: Holdings, board: Board) -> None:
    """Fills in what each player holds now."""
    for index in range(board.width * board.height):
        point = board.points[index]
        owner = owner_of(board, point)
        sign = (int(owner == BLUE) - int(owner == RED)) * (board.dot[point] != owner)
        holdings.ownership[index] = sign
        if board.colour[point] == EMPTY:
            holdings.worth[index] = sign * 0.5 * (board.variant == TERRITORY)
        else:
            holdings.worth[index] = sign * (board.dot[point] != NOBODY)
