"""Proving that a puzzle is sound, is worth solving, and is quick to judge."""

from kropki.colours import Colour
from kropki.pools import all_pools
from kropki.position import Position, Turn
from kropki.puzzles.goals import GoalKind
from kropki.puzzles.puzzle import BadPuzzle, Puzzle
from kropki.puzzles.referees import referee_for
from kropki.puzzles.referees.base import Referee, Status
from kropki.puzzles.referees.fighting import fight_over
from kropki.puzzles.search import MAX_NODES, TooComplex
from kropki.puzzles.themes import theme_of

MAX_RIGHT_FIRST_MOVES = 3
MIN_FREE_ON_EDGE = 4
"""No realm can take these, so the board cannot fill during a move and its reply."""


def prove(puzzle: Puzzle) -> None:
    """Judges every turn that a solver can reach, and raises `BadPuzzle` at the first flaw."""
    _check_position(puzzle)
    referee = referee_for(puzzle.goal)
    try:
        if puzzle.depth > 1 and referee.right_turn(puzzle.position, puzzle.depth - 1):
            raise BadPuzzle("Fewer moves are enough.")
        right = _right_turns(referee, puzzle.position, puzzle.depth, MAX_NODES)
    except TooComplex:
        raise BadPuzzle("Some move takes too long to judge.") from None
    if len(right) > MAX_RIGHT_FIRST_MOVES:
        raise BadPuzzle("Too many first moves work.")
    if theme_of(puzzle) is not puzzle.theme:
        raise BadPuzzle("The solution has another theme.")


def has_unclosed_pool(position: Position) -> bool:
    """Whether a live dot lies in an enemy pool, which automatic closing never leaves."""
    board = position.board
    return any(
        all_pools(board.grid, board.live(side)) & board.live(side.opponent) for side in Colour
    )


def _check_position(puzzle: Puzzle) -> None:
    goal, position, board = puzzle.goal, puzzle.position, puzzle.position.board
    if (board.free & board.grid.edge).bit_count() < MIN_FREE_ON_EDGE:
        raise BadPuzzle("The board is too full.")
    if goal.kind is not GoalKind.LEAD and has_unclosed_pool(position):
        raise BadPuzzle("A dot is surrounded already.")
    if goal.kind not in (GoalKind.CAPTURE, GoalKind.CONNECT) and goal.moves != 1:
        raise BadPuzzle("This goal allows one move.")
    if goal.target:
        fight = fight_over(goal, position)
        if board.grid.flood(board.grid.bit(goal.target[0]), fight.defenders) != fight.target:
            raise BadPuzzle("The target is not one whole group.")
        if fight.is_connected():
            raise BadPuzzle("The target is joined to the edge already.")


def _right_turns(referee: Referee, position: Position, left: int, nodes: int) -> list[Turn]:
    """Returns the right turns here, having judged all that can follow them.

    `nodes` is what remains of the limit, since judging a turn first replays those before it.
    """
    if not referee.right_turn(position, left):
        raise BadPuzzle("The goal cannot be reached.")
    right = []
    for turn in referee.turns(position):
        answer = referee.answer(position, turn, left)
        if answer.nodes > nodes:
            raise TooComplex
        if answer.status is Status.RIGHT:
            reached = position.after(turn).after(*answer.turns)
            _right_turns(referee, reached, left - 1, nodes - answer.nodes)
        if answer.status is not Status.WRONG:
            right.append(turn)
    return right
