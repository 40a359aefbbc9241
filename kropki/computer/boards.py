"""Between the rules engine's positions and the search's boards."""

from collections.abc import Sequence

import numpy as np

from kropki.colours import Colour
from kropki.computer.core.board import MARGIN, NOWHERE, STRIDE, Board, index_of
from kropki.computer.core.structs import Array
from kropki.computer.core.survey import lay_out, survey
from kropki.grid import Grid, Point, PointSet
from kropki.position import Position

SIDES = tuple(Colour)
"""The colours, by the numbers that the search gives them."""


def board_of(position: Position, recent: Sequence[Point] = ()) -> Board:
    source, grid = position.board, position.board.grid
    board = Board.zeroed()
    lay_out(board, grid.width, grid.height)
    for side, colour in enumerate(SIDES):
        board.dot[_indices(grid, source.dots.of(colour))] = side
        board.colour[_indices(grid, source.live(colour) | source.held.of(colour))] = side
    board.to_move = SIDES.index(position.to_move)
    board.instant_win = position.options.instant_win
    dots = [NOWHERE, NOWHERE, *(index_of(*dot) for dot in recent if dot in grid)]
    board.before_last, board.last = dots[-2:]
    survey(board)
    return board


def point_at(index: int) -> Point:
    y, x = divmod(int(index), STRIDE)
    return Point(x - MARGIN, y - MARGIN)


def _indices(grid: Grid, points: PointSet) -> Array:
    packed = np.frombuffer(points.to_bytes(points.bit_length() // 8 + 1, "little"), np.uint8)
    y, x = np.divmod(np.flatnonzero(np.unpackbits(packed, bitorder="little")), grid.stride)
    return np.asarray((y + MARGIN) * STRIDE + x + MARGIN)
