"""What STOP comes to, exactly: N2's losses, and all that the opponent can take afterwards (N3).

With any number of dots, the opponent can surround a group whose last way out is one point of its
owner's pool, and then enter there, since a dot that captures is safe.
"""

from collections.abc import Iterator
from itertools import chain

from kropki.board import Board
from kropki.colours import BLUE, Colour
from kropki.grid import Point, PointSet
from kropki.pools import all_pools, pools_holding
from kropki.position import Move, Position
from kropki.rings import minimal_ring


def lead_of(colour: Colour, board: Board) -> int:
    return board.score.lead if colour is BLUE else -board.score.lead


def most_kept(position: Position) -> int:
    """Returns a quick upper bound on the lead that STOP leaves the player to move."""
    board, stopper = position.board, position.to_move
    walls = board.live(stopper.opponent) | board.free & ~all_pools(board.grid, board.live(stopper))
    lost = all_pools(board.grid, walls) & board.live(stopper)
    return lead_of(stopper, board) - lost.bit_count()


def lead_after_stop(position: Position) -> int:
    """Returns the final lead of the player to move, who stops, against the best answer."""
    stopper = position.to_move
    _, end = best_last_turn(position.after(position.judge_stop(stopper)))
    return lead_of(stopper, end.board)


def best_last_turn(position: Position) -> tuple[list[Move], Position]:
    """Returns the dots that capture all they can after the opponent's STOP, and where they lead."""
    moves: list[Move] = []
    while not position.result and (dots := next(_raids(position.board, position.to_move), None)):
        for dot in dots:
            moves.append(position.judge_move(position.to_move, dot))
            position = position.after(moves[-1])
            # A capture changes the pools, so the rest is planned again.
            if moves[-1].realms or position.result:
                break
    return moves, position


def _raids(board: Board, raider: Colour) -> Iterator[list[Point]]:
    """Yields the missing dots of rings that can be closed. At most the last one enters a pool."""
    grid, prey = board.grid, board.live(raider.opponent)
    pool_points = all_pools(grid, prey) & board.free
    walls = board.live(raider) | board.free & ~pool_points
    at_risk = prey & ~grid.flood(grid.edge & prey, prey)
    entries: Iterator[PointSet] = map(grid.bit, grid.points(pool_points))
    for entry in chain([0], entries):
        for pool in pools_holding(grid, walls | entry, at_risk):
            missing = [dot for dot in minimal_ring(grid, pool) if grid.bit(dot) & board.free]
            if missing:
                yield sorted(missing, key=lambda dot: grid.bit(dot) == entry)
