"""Points, and sets of points held as the bits of one integer.

A set operation on a whole board is then one integer operation, and a board is a few immutable
integers that cost nothing to keep for undo.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

PointSet = int


class Point(NamedTuple):
    """A column and a row, counted from 0 at the top left."""

    x: int
    y: int


class Grid:
    """The geometry of one board size. `grid_of` shares one instance for each size."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        # One unused column keeps a shift from carrying a point into the next row.
        self.stride = width + 1
        self.all = self._rectangle(0)
        self.edge = self.all & ~self._rectangle(1)

    def _rectangle(self, inset: int) -> PointSet:
        row = ((1 << self.width - 2 * inset) - 1) << inset
        return sum(row << y * self.stride for y in range(inset, self.height - inset))

    def __contains__(self, point: Point) -> bool:
        return 0 <= point.x < self.width and 0 <= point.y < self.height

    def bit(self, point: Point) -> PointSet:
        return 1 << point.y * self.stride + point.x

    def set_of(self, points: Iterable[Point]) -> PointSet:
        found = 0
        for point in points:
            found |= self.bit(point)
        return found

    def first(self, points: PointSet) -> Point:
        """Returns a set's first point: the leftmost of its topmost row."""
        return self.point_at(lowest_bit(points).bit_length() - 1)

    def point_at(self, index: int) -> Point:
        """Returns the point that has this bit of a set."""
        y, x = divmod(index, self.stride)
        return Point(x, y)

    def points(self, points: PointSet) -> list[Point]:
        """The members of a set, in reading order."""
        return [self.first(bit) for bit in bits(points)]

    def right_of(self, point: Point) -> PointSet:
        """Returns the points of the same row that lie to the right of a point."""
        return ((1 << self.width) - (2 << point.x)) << point.y * self.stride

    def beside(self, points: PointSet) -> PointSet:
        """Every point one step from a member, by row or column."""
        stride = self.stride
        return (points << 1 | points >> 1 | points << stride | points >> stride) & self.all

    def around(self, points: PointSet) -> PointSet:
        """The members, and every point one step from a member, diagonals included."""
        row = points | points << 1 | points >> 1
        return (row | row << self.stride | row >> self.stride) & self.all

    def flood(self, seeds: PointSet, within: PointSet, until: PointSet = 0) -> PointSet:
        """The part of `within` that joins `seeds` by rows and columns.

        The search stops, with what it has so far, as soon as it touches `until`.
        """
        stride = self.stride
        reached = seeds & within
        while not reached & until:
            sideways = reached | reached << 1 | reached >> 1
            grown = (sideways | reached << stride | reached >> stride) & within
            if grown == reached:
                break
            reached = grown
        return reached


@cache
def grid_of(width: int, height: int) -> Grid:
    return Grid(width, height)


def lowest_bit(points: PointSet) -> PointSet:
    return points & -points


def bits(points: PointSet) -> Iterator[PointSet]:
    """Yields each member of a set as a set of one point."""
    while points:
        bit = lowest_bit(points)
        yield bit
        points ^= bit
