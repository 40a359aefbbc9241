"""What a player could close on territory rules, now or with one more dot."""

from typing import NamedTuple

from kropki.board import Board
from kropki.colours import Colour
from kropki.grid import Grid, Point, PointSet, bits, lowest_bit
from kropki.pools import all_pools, pools_holding
from kropki.rings import Ring, minimal_ring

_SMALLEST_RING = 4


class Capture(NamedTuple):
    ring: Ring
    dots: list[Point]
    """The live enemy dots whose minimal ring this is."""


class Hints(NamedTuple):
    closable: list[Capture]
    completing: dict[Point, list[Capture]]
    """The free points that would wall off enemy dots anew, or split the pool that they lie in."""


def hints(board: Board, player: Colour) -> Hints:
    grid = board.grid
    own, prey = board.live(player), board.live(player.opponent)
    cuts = board.free & cut_points(grid, own)
    closers = _loop_closers(grid, own, cuts)
    # What reaches the edge past all of them is in no pool, whichever one is played.
    outside = grid.flood(grid.edge, grid.all & ~(own | closers))
    if not prey & ~outside:
        return Hints([], {})

    def captures(walls: PointSet, near: PointSet) -> list[Capture]:
        return [
            Capture(minimal_ring(grid, pool), grid.points(pool & prey))
            for pool in pools_holding(grid, walls, near, outside)
            if pool & prey
        ]

    passable = grid.all & ~own
    pools = passable & ~grid.flood(outside | grid.edge, passable)
    completing = {
        grid.first(point): found
        for point in bits(cuts & pools | closers)
        if (found := captures(own | point, grid.beside(point)))
    }
    return Hints(captures(own, prey & pools), completing)


def every_closable_dot(board: Board, player: Colour, dot: Point) -> list[Point]:
    """The live enemy dots that lie in the player's pools once `dot` is placed."""
    walls = board.live(player) | board.grid.bit(dot)
    return board.grid.points(board.live(player.opponent) & all_pools(board.grid, walls))


def _loop_closers(grid: Grid, walls: PointSet, cuts: PointSet) -> PointSet:
    """Those of `cuts` that join a chain of dots to itself, which any new pool needs."""
    closers, seeds = 0, walls & grid.around(cuts)
    while seeds:
        chain = lowest_bit(seeds)
        while (grown := walls & grid.around(chain)) != chain:
            chain = grown
        seeds &= ~chain
        if chain.bit_count() >= _SMALLEST_RING - 1:
            closers |= cut_points(grid, chain)
    return cuts & closers


def cut_points(grid: Grid, walls: PointSet) -> PointSet:
    """The points with two or more separate walls among their eight neighbours.

    Only there can a dot cut anything off.
    """
    row = grid.stride
    north, east, south, west = walls << row, walls >> 1, walls >> row, walls << 1
    wall_starts = (
        ~north & (north >> 1 | east),
        ~east & (south >> 1 | south),
        ~south & (south << 1 | west),
        ~west & (north << 1 | north),
    )
    once = twice = 0
    for starts in wall_starts:
        twice |= once & starts
        once |= starts
    return twice
