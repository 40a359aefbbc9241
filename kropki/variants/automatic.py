"""Realms that close by themselves (S1, S2), as on no-territory and old standard rules."""

from kropki.board import Board, Realm
from kropki.colours import Colour
from kropki.grid import Point, PointSet
from kropki.pools import pool_holding, pools_holding
from kropki.rings import minimal_ring, minimal_rings


def realms_closed(board: Board, mover: Colour, dot: Point) -> tuple[Realm, ...]:
    """Returns the realms that close now that `dot` is on the board. The mover's come first.

    The dot is captured only if it has captured nothing.
    """
    return captures(board, mover, dot) or trap(board, mover, dot)


def captures(board: Board, mover: Colour, dot: Point) -> tuple[Realm, ...]:
    """Returns the realms that the mover's new dot closes (S1)."""
    return captures_at(board, mover, board.grid.beside(board.grid.bit(dot)))


def captures_at(board: Board, captor: Colour, points: PointSet) -> tuple[Realm, ...]:
    """A realm for each of the captor's pools that holds any of `points` and a live enemy dot."""
    prey = board.live(captor.opponent)
    pools = (pool for pool in pools_holding(board.grid, board.live(captor), points) if pool & prey)
    return tuple(Realm(captor, ring) for ring in minimal_rings(board.grid, pools))


def trap(board: Board, mover: Colour, dot: Point) -> tuple[Realm, ...]:
    """Returns the enemy's realm round a dot that was put in their pool, or nothing (S2, T5)."""
    enemy = mover.opponent
    pool = pool_holding(board.grid, board.live(enemy), board.grid.bit(dot))
    return (Realm(enemy, minimal_ring(board.grid, pool)),) if pool else ()
