"""Scouts for choices of one move: which way to close, and whether to press STOP."""

from collections.abc import Iterator

from kropki.board import Board
from kropki.colours import BLUE, Colour
from kropki.grid import PointSet
from kropki.options import Variant
from kropki.pools import all_pools, pools_holding
from kropki.position import Position
from kropki.puzzles.cropping import Window
from kropki.puzzles.goals import Goal, GoalKind
from kropki.puzzles.proving import MIN_FREE_ON_EDGE, has_unclosed_pool
from kropki.puzzles.puzzle import Puzzle, Theme
from kropki.puzzles.referees.closing import best_reply, closing_all
from kropki.variants.hints import hints

_MAX_SIDE = 9
_MIN_LOOSE_DOTS = 2


def closings(board: Board, near: PointSet) -> Iterator[tuple[Puzzle, Window]]:
    """Yields positions in which a worse closing takes some of the same dots, or as many."""
    window = Window.around(board.grid.points(near)).grown(board, _MAX_SIDE, _MAX_SIDE)
    if not window:
        return
    for solver in Colour:
        position = window.crop(board, solver, Variant.TERRITORY)
        if lead := _lead_worth_finding(position):
            goal = Goal(GoalKind.LEAD, amount=lead)
            yield Puzzle(Theme.CLOSE, goal, position), window


def stops(board: Board, near: PointSet) -> Iterator[tuple[Puzzle, Window]]:
    """Yields positions in which STOP is safe, or nearly, thanks to a pool that touches `near`."""
    for solver in Colour:
        for pool in pools_holding(board.grid, board.live(solver), near & board.free):
            for margin in (4, 3, 2):
                if window := Window.around(board.grid.points(pool)).grown(board, margin, _MAX_SIDE):
                    position = window.crop(board, solver, Variant.NO_TERRITORY)
                    if _is_stop_in_doubt(position):
                        yield Puzzle(Theme.STOP, Goal(GoalKind.STOP), position), window


def _lead_worth_finding(position: Position) -> int:
    """The lead of the best closing, if it has a tempting rival, and otherwise 0."""
    board = position.board
    dots = hints(board, BLUE).completing
    if len(dots) < 2 or (board.free & board.grid.edge).bit_count() < MIN_FREE_ON_EDGE:
        return 0
    outcomes = []
    for dot in dots:
        after = position.after(closing_all(position, BLUE, dot))
        outcomes.append((best_reply(after)[1], after.board.held.blue & board.dots.red))
    best, best_taken = max(outcomes)
    has_rival = any(
        taken & best_taken or taken.bit_count() >= best_taken.bit_count()
        for lead, taken in outcomes
        if lead < best
    )
    return max(best, 0) if has_rival else 0


def _is_stop_in_doubt(position: Position) -> bool:
    """Whether a glance cannot tell: some dots reach the edge only through Blue's pools."""
    board, grid = position.board, position.board.grid
    own = board.live(BLUE)
    solid = grid.flood(grid.edge, own)
    through_pools = grid.flood(grid.edge, own | all_pools(grid, own)) & own & ~solid
    return through_pools.bit_count() >= _MIN_LOOSE_DOTS and not has_unclosed_pool(position)
