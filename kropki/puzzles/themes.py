"""Naming a puzzle's theme from the shape of its solution."""

from itertools import accumulate

from kropki.pools import all_pools
from kropki.position import Position
from kropki.puzzles.fight import Fight
from kropki.puzzles.goals import GoalKind
from kropki.puzzles.judging import solution
from kropki.puzzles.puzzle import Puzzle, Theme
from kropki.puzzles.referees.fighting import fight_over

MIN_LADDER_MOVES = 3


def theme_of(puzzle: Puzzle) -> Theme:
    """Only a capture has more than one theme to choose from."""
    if puzzle.goal.kind is not GoalKind.CAPTURE:
        return puzzle.theme
    positions = accumulate(solution(puzzle), Position.after, initial=puzzle.position)
    start, *fights, _ = (fight_over(puzzle.goal, position) for position in positions)
    liberties = start.grid.beside(start.target) & start.free
    if liberties & all_pools(start.grid, start.defenders):
        return Theme.POOL
    if fights and not fights[0].is_threatened() and not fights[0].attackers & liberties:
        return Theme.NET
    if puzzle.depth >= MIN_LADDER_MOVES and all(map(_is_chased, fights[::2], fights[1::2])):
        return Theme.LADDER
    return Theme.CAPTURE


def _is_chased(before: Fight, after: Fight) -> bool:
    """Whether the defender answered a threat by adding to the target, and captured nothing."""
    has_grown = after.body() != before.body()
    return before.is_threatened() and has_grown and after.attackers == before.attackers
