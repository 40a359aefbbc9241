"""From the search's choice of a point to a whole move, with the realms that it should close."""

from kropki.colours import BLUE
from kropki.computer.boards import point_at
from kropki.computer.core.board import Board, copy_board
from kropki.computer.core.catches import SMALLEST_CAPTURE
from kropki.computer.core.moves import close_overdue, play
from kropki.grid import Point
from kropki.pools import all_pools
from kropki.position import Move, Position


def move_at(position: Position, board: Board, point: int) -> Move:
    """`board` is the position's. The rules engine has the last word on every ring."""
    mover, dot = position.to_move, point_at(point)
    after = Board.zeroed()
    copy_board(after, board)
    play(after, point)
    close_overdue(after, board.to_move, True)
    captives = [point_at(captive) for captive in after.closed[: after.closed_count]]
    if position.options.instant_win:
        captives += _captives_for_instant_win(position, dot, after)
    return position.judge_move(mover, dot, enclose=captives)


def _captives_for_instant_win(position: Position, dot: Point, after: Board) -> list[Point]:
    """All that the mover can close, if that wins at once or the enemy might win at once."""
    mover, board = position.to_move, position.board.with_dot(position.to_move, dot)
    lead = board.score.lead if mover is BLUE else -board.score.lead
    own, enemy = board.live(mover), board.live(mover.opponent)
    closable, in_peril = all_pools(board.grid, own) & enemy, all_pools(board.grid, enemy) & own
    captures = after.catch[after.to_move] >= SMALLEST_CAPTURE
    at_risk = in_peril.bit_count() + after.extent[after.to_move, captures].max(initial=0)
    is_near = max(lead + closable.bit_count(), at_risk - lead) >= position.options.instant_win
    return board.grid.points(closable) if is_near else []
