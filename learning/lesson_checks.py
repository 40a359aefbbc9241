"""Whether a learner has done what a lesson asks. Each check reads the position, not the dot."""

from enum import StrEnum
from typing import NamedTuple

from kropki import Colour
from kropki.board import Board
from kropki.pools import all_pools
from kropki.position import Move, Position, Stop, Turn


class Progress(StrEnum):
    TRYING = "trying"
    FAILED = "failed"
    SOLVED = "solved"


class Attempt(NamedTuple):
    """One turn of Blue's."""

    before: Position
    turn: Turn
    after: Position
    has_drawn_ring: bool


class Verdict(NamedTuple):
    progress: Progress
    reply: Move | None = None
    """Red's answer, which is shown before the verdict."""


def any_dot(attempt: Attempt) -> Verdict:
    return _solved_if(isinstance(attempt.turn, Move))


def capture(attempt: Attempt, *, dots: int) -> Verdict:
    return _solved_if(attempt.after.board.score.blue >= dots)


def capture_by_drawing(attempt: Attempt) -> Verdict:
    return _solved_if(attempt.has_drawn_ring and attempt.after.board.score.blue > 0)


def reach_edge(attempt: Attempt) -> Verdict:
    """Rows and columns join every dot that Blue had to the edge."""
    board = attempt.after.board
    safe = board.grid.flood(board.grid.edge, board.live(Colour.BLUE))
    return _solved_if(not attempt.before.board.live(Colour.BLUE) & ~safe)


def make_pool(attempt: Attempt) -> Verdict:
    return _solved_if(bool(_free_pool_points(attempt.after.board)))


def make_trap(attempt: Attempt) -> Verdict:
    """Blue makes a pool, and Red obligingly steps into it."""
    board = attempt.after.board
    if not (pool := _free_pool_points(board)):
        return Verdict(Progress.FAILED)
    return Verdict(Progress.SOLVED, attempt.after.judge_move(Colour.RED, board.grid.first(pool)))


def stop_without_loss(attempt: Attempt) -> Verdict:
    """Blue may place any number of dots first. Red keeps to the far corner meanwhile."""
    before, after = attempt.before.board, attempt.after.board
    if isinstance(attempt.turn, Stop):
        return _solved_if(after.score == before.score and after.score.lead > 0)
    # One point for Red's reply and one to spare, since a full board ends the game without STOP.
    if after.free.bit_count() < 2:
        return Verdict(Progress.FAILED)
    replies = (
        attempt.after.judge_move(Colour.RED, point)
        for point in reversed(after.grid.points(after.free))
    )
    quiet = next((reply for reply in replies if not reply.realms), None)
    return Verdict(Progress.TRYING, quiet) if quiet else Verdict(Progress.FAILED)


def _free_pool_points(board: Board) -> int:
    return all_pools(board.grid, board.live(Colour.BLUE)) & board.free


def _solved_if(is_done: bool) -> Verdict:
    return Verdict(Progress.SOLVED if is_done else Progress.FAILED)
