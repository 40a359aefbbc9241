"""What the server closes when a player presses STOP on no-territory rules (N2)."""

from kropki.board import Board, Realm
from kropki.colours import Colour
from kropki.grid import Point
from kropki.pools import all_pools, pools_holding
from kropki.rings import minimal_rings
from kropki.variants.automatic import captures, captures_at


def closing(board: Board, stopper: Colour) -> tuple[tuple[Point, ...], tuple[Realm, ...]]:
    """Returns the dots that STOP places for the opponent, in order, and the realms they close."""
    grid, opponent = board.grid, stopper.opponent
    at_risk = board.live(stopper)
    potential_walls = board.live(opponent) | board.free & ~all_pools(grid, at_risk)
    placed: list[Point] = []
    closed: list[Realm] = []
    for ring in minimal_rings(grid, pools_holding(grid, potential_walls, at_risk)):
        for point in ring:
            if grid.bit(point) & board.free:
                board = board.with_dot(opponent, point)
                realms = captures(board, opponent, point)
                board = board.with_realms(realms)
                placed.append(point)
                closed.extend(realms)
    # A set-up can leave a group walled in already, so that no dot is placed beside it.
    closed.extend(captures_at(board, opponent, board.live(stopper)))
    return tuple(placed), tuple(closed)
