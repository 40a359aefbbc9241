"""Whether anything is left to play for."""

from kropki.computer.core.board import (
    BESIDE,
    BLUE,
    EMPTY,
    GROUND,
    NOBODY,
    OLD_STANDARD,
    RED,
    Board,
    is_won_instantly,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.threats import MIN_CAPTURE_CLASS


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
