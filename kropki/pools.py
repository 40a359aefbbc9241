"""Pools: the points that a set of walls cuts off from the edge."""

from collections.abc import Iterator

from kropki.grid import Grid, PointSet, lowest_bit


def all_pools(grid: Grid, walls: PointSet) -> PointSet:
    """Returns every point that `walls` cut off from the edge, as one set."""
    passable = grid.all & ~walls
    return passable & ~grid.flood(grid.edge, passable)


def pools_holding(
    grid: Grid, walls: PointSet, points: PointSet, outside: PointSet = 0
) -> Iterator[PointSet]:
    """Yields each separate pool that holds any of `points`, once.

    A search gives up on reaching the edge, or the points that are known to be `outside` every pool,
    so its cost follows the way out and not the board.
    """
    passable = grid.all & ~walls
    outside |= grid.edge
    points &= passable & ~outside
    while points:
        region = grid.flood(lowest_bit(points), passable, until=outside)
        points &= ~region
        if region & outside:
            outside |= region
        else:
            yield region


def pool_holding(grid: Grid, walls: PointSet, point: PointSet) -> PointSet:
    """The pool that one point lies in, or the empty set."""
    return next(pools_holding(grid, walls, point), 0)
