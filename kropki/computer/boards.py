"""Converts between the rules engine's positions and the search's boards."""

from collections.abc import Sequence

import numpy as np

from kropki.colours import Colour
from kropki.computer.core.board import MARGIN, NO_POINT, STRIDE, Board, index_of
from kropki.computer.core.moves import close_remaining_pools
from kropki.computer.core.rebuild import init_board, rebuild_board
from kropki.computer.core.structs import Array
from kropki.grid import Grid, Point, PointSet
from kropki.options import Variant
from kropki.position import Position

COLOURS = tuple(Colour)
"""The colours, by the numbers that the search gives them."""
VARIANTS = (Variant.TERRITORY, Variant.NO_TERRITORY, Variant.OLD_STANDARD)


def board_of(position: Position, recent: Sequence[Point] = ()) -> Board:
    """Builds the search's board for a position. `recent` is the last dots played, newest last."""
    source, grid = position.board, position.board.grid
    board = Board.zeroed()
    init_board(board, grid.width, grid.height)
    for side, colour in enumerate(COLOURS):
        board.dot[_indices(grid, source.dots.of(colour))] = side
        board.colour[_indices(grid, source.live(colour) | source.held.of(colour))] = side
    board.variant = VARIANTS.index(position.options.variant)
    board.to_move = COLOURS.index(position.to_move)
    board.instant_win = position.options.instant_win
    dots = [NO_POINT, NO_POINT, *(index_of(*dot) for dot in recent if dot in grid)]
    board.before_last, board.last = dots[-2:]
    rebuild_board(board)
    return board


def board_to_search(position: Position, recent: Sequence[Point] = ()) -> Board:
    """Builds the search's board, and closes the pools that the mover must close with any dot."""
    board = board_of(position, recent)
    if position.options.variant is Variant.TERRITORY:
        close_remaining_pools(board, board.to_move, False)
    return board if board.free else board_of(position, recent)


def point_at(index: int) -> Point:
    """Returns the point that an index into the search's board stands for."""
    y, x = divmod(int(index), STRIDE)
    return Point(x - MARGIN, y - MARGIN)


def _indices(grid: Grid, points: PointSet) -> Array:
    as_bytes = np.frombuffer(points.to_bytes(points.bit_length() // 8 + 1, "little"), np.uint8)
    y, x = np.divmod(np.flatnonzero(np.unpackbits(as_bytes, bitorder="little")), grid.stride)
    return np.asarray((y + MARGIN) * STRIDE + x + MARGIN)
