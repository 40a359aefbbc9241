"""Naming a puzzle's theme from the shape of its solution."""

from itertools import accumulate

from kropki.colours import RED
from kropki.pools import all_pools
from kropki.position import Position
from kropki.puzzles.goals import GoalKind
from kropki.puzzles.judging import solution
from kropki.puzzles.puzzle import Puzzle, Theme
from kropki.puzzles.referees.fighting import fight_over

MIN_LADDER_MOVES = 3


def theme_of(puzzle: Puzzle) -> Theme:
    """Only a capture has more than one theme to choose from."""
    if puzzle.goal.kind is not GoalKind.CAPTURE:
        return puzzle.theme
    positions = list(accumulate(solution(puzzle), Position.after, initial=puzzle.position))
    fights = [fight_over(puzzle.goal, position) for position in positions]
    start, board = fights[0], puzzle.position.board
    grid = board.grid
    liberties = grid.beside(start.target) & start.free
    walled_pools = grid.flood(liberties, all_pools(grid, board.live(RED)))
    if walled_pools & fights[-1].attackers:
        return Theme.POOL
    after_blue, after_red = fights[1:-1:2], fights[2::2]
    if after_blue and not after_blue[0].is_threatened() and not after_blue[0].attackers & liberties:
        return Theme.NET
    is_chase = all(
        before.is_threatened()
        and after.body() != before.body()
        and after.attackers == before.attackers
        for before, after in zip(after_blue, after_red, strict=True)
    )
    return Theme.LADDER if is_chase and puzzle.depth >= MIN_LADDER_MOVES else Theme.CAPTURE
