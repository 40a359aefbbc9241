"""Turns a point that the search chose into a whole move, with the realms that it should close."""

from collections.abc import Sequence

from kropki.computer.boards import board_to_search, point_at
from kropki.computer.core.board import EMPTY, Board, copy_board
from kropki.computer.core.moves import close_remaining_pools, play
from kropki.computer.core.threats import MIN_CAPTURE_CLASS
from kropki.computer.stopping import lead_of
from kropki.grid import Point
from kropki.options import Variant
from kropki.pools import all_pools
from kropki.position import Move, Position

MAX_LINE_MOVES = 8


def move_at(position: Position, board: Board, point: int) -> Move:
    """Returns the move at `point` with its rings, as checked by the rules engine.

    `board` is the search's board for `position`, and is not changed.
    """
    mover, dot = position.to_move, point_at(point)
    if position.options.variant is not Variant.TERRITORY:
        return position.judge_move(mover, dot)
    after = Board.zeroed()
    copy_board(after, board)
    play(after, point)
    close_remaining_pools(after, board.to_move, True)
    captives = [point_at(captive) for captive in after.closed[: after.closed_count]]
    if position.options.instant_win:
        captives += _captives_for_instant_win(position, dot, after)
    return position.judge_move(mover, dot, enclose=captives)


def line_from(position: Position, points: Sequence[int]) -> tuple[Move, ...]:
    """Returns the moves at points that are played in turn, as far as the rules allow them."""
    moves = []
    for point in points[:MAX_LINE_MOVES]:
        if position.result or (board := board_to_search(position)).colour[point] != EMPTY:
            break
        moves.append(move_at(position, board, point))
        position = position.after(moves[-1])
    return tuple(moves)


def _captives_for_instant_win(position: Position, dot: Point, after: Board) -> list[Point]:
    """Returns all the dots that the mover can capture, if either side is near an instant win."""
    mover, board = position.to_move, position.board.with_dot(position.to_move, dot)
    lead = lead_of(mover, board)
    own, enemy = board.live(mover), board.live(mover.opponent)
    closable, endangered = all_pools(board.grid, own) & enemy, all_pools(board.grid, enemy) & own
    captures = after.threat[after.to_move] >= MIN_CAPTURE_CLASS
    at_risk = endangered.bit_count() + after.threat_area[after.to_move, captures].max(initial=0)
    is_near = max(lead + closable.bit_count(), at_risk - lead) >= position.options.instant_win
    return board.grid.points(closable) if is_near else []
