"""From the search's choice of a point to a whole move, with the realms that it should close."""

from kropki.colours import Colour
from kropki.computer.boards import point_at
from kropki.computer.core.board import Board, copy_board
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
    if _is_instant_win_near(position, dot):
        captives += _closable(position, dot, mover)
    return position.judge_move(mover, dot, enclose=captives)


def _closable(position: Position, dot: Point, colour: Colour) -> list[Point]:
    board = position.board.with_dot(position.to_move, dot)
    pools = all_pools(board.grid, board.live(colour))
    return board.grid.points(pools & board.live(colour.opponent))


def _is_instant_win_near(position: Position, dot: Point) -> bool:
    """Whether either player would win by closing everything while the other closed nothing."""
    score = position.board.score
    leads = zip(Colour, (score.lead, -score.lead), strict=True)
    return position.options.instant_win > 0 and any(
        lead + len(_closable(position, dot, colour)) >= position.options.instant_win
        for colour, lead in leads
    )
