"""Cutting a small board out of a large one. The window's border becomes the edge."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from kropki.board import Board
from kropki.colours import BLUE, ByColour, Colour
from kropki.grid import Point, PointSet
from kropki.options import Options, Variant
from kropki.position import Position

MIN_SIDE = 6
MAX_SIDE = 11


class Window(NamedTuple):
    """A rectangle of points. All four bounds are inside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Iterable[Point]) -> Window:
        columns, rows = zip(*points, strict=True)
        return cls(min(columns), min(rows), max(columns), max(rows))

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    def overlap(self, other: Window) -> float:
        """The share of the smaller window's points that lie in both."""
        width = min(self.right, other.right) - max(self.left, other.left) + 1
        height = min(self.bottom, other.bottom) - max(self.top, other.top) + 1
        smaller = min(self.width * self.height, other.width * other.height)
        return max(width, 0) * max(height, 0) / smaller

    def to_window(self, point: Point) -> Point:
        return Point(point.x - self.left, point.y - self.top)

    def to_board(self, point: Point) -> Point:
        return Point(point.x + self.left, point.y + self.top)

    def grown(self, board: Board, margin: int, max_side: int = MAX_SIDE) -> Window | None:
        """Widens by up to `margin` each way, as far as the board, its realms and `max_side` allow.

        Returns None if that gives no window fit for a puzzle.
        """
        if not self._fits(board, max_side):
            return None
        window = self
        for _, side in product(range(margin), range(4)):
            bounds = list(window)
            bounds[side] += -1 if side < 2 else 1
            if (wider := Window(*bounds))._fits(board, max_side):
                window = wider
        return window if min(window.width, window.height) >= MIN_SIDE else None

    def crop(self, board: Board, solver: Colour, variant: Variant) -> Position:
        """Returns the window's dots as a position in which `solver` is Blue, and is to move."""
        shown = self._points(board)
        dots = (board.grid.points(board.live(side) & shown) for side in (solver, solver.opponent))
        set_up = ByColour(*(tuple(map(self.to_window, each)) for each in dots))
        return Position.opening(Options(variant, self.width, self.height), set_up, BLUE)

    def _fits(self, board: Board, max_side: int) -> bool:
        corners = Point(self.left, self.top), Point(self.right, self.bottom)
        return (
            max(self.width, self.height) <= max_side
            and all(corner in board.grid for corner in corners)
            and not self._points(board) & board.dead
        )

    def _points(self, board: Board) -> PointSet:
        row = ((1 << self.width) - 1) << self.left
        return sum(row << y * board.grid.stride for y in range(self.top, self.bottom + 1))
