"""Judging an attempt at a puzzle. Nothing is kept between calls but a cache."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from kropki.colours import BLUE
from kropki.errors import GameOver
from kropki.notation import read_turn
from kropki.position import Position, Turn
from kropki.puzzles.goals import Goal
from kropki.puzzles.puzzle import BadPuzzle, Puzzle
from kropki.puzzles.referees import referee_for
from kropki.puzzles.referees.base import Answer, Status


class Verdict(NamedTuple):
    status: Status
    played: tuple[Turn, ...]
    """Both sides' turns from the start, ending with Blue's last."""
    answer: tuple[Turn, ...]
    """What follows on the board: Red's reply, the refutation, or the STOP after a move."""
    position: Position
    """The position after the answer."""
    moves_left: int


def judge(puzzle: Puzzle, moves: Sequence[str]) -> Verdict:
    """Judges the last of Blue's turns so far, given as `read_turn` takes them, without Red's.

    Raises `IllegalMove` if a turn is against the rules, or follows a wrong or a solving one.
    """
    verdict = Verdict(Status.RIGHT, (), (), puzzle.position, puzzle.depth)
    for move in moves:
        _check_is_open(verdict)
        verdict = _advance(puzzle.goal, verdict, read_turn(move, verdict.position, BLUE))
    return verdict


def hint(puzzle: Puzzle, moves: Sequence[str] = ()) -> Turn:
    """Returns a right turn after `moves`. Raises `GameOver` if they have ended the attempt."""
    return _right_turn(puzzle.goal, judge(puzzle, moves))


def solution(puzzle: Puzzle, moves: Sequence[str] = ()) -> tuple[Turn, ...]:
    """Returns both sides' turns from the start to the goal, beginning with the right `moves`."""
    verdict = judge(puzzle, moves)
    while verdict.status is not Status.SOLVED:
        verdict = _advance(puzzle.goal, verdict, _right_turn(puzzle.goal, verdict))
    return verdict.played + verdict.answer


def _advance(goal: Goal, before: Verdict, turn: Turn) -> Verdict:
    status, answer, _ = _answer(goal, before.position, turn, before.moves_left)
    position = reduce(Position.after, (turn, *answer), before.position)
    played = (*before.played, *before.answer, turn)
    return Verdict(status, played, answer, position, before.moves_left - 1)


def _right_turn(goal: Goal, verdict: Verdict) -> Turn:
    _check_is_open(verdict)
    if turn := referee_for(goal).right_turn(verdict.position, verdict.moves_left):
        return turn
    raise BadPuzzle("The goal cannot be reached.")


def _check_is_open(verdict: Verdict) -> None:
    if verdict.status is not Status.RIGHT:
        raise GameOver


# Each call replays the whole attempt, whose earlier moves were judged a moment ago.
@lru_cache(maxsize=1024)
def _answer(goal: Goal, position: Position, turn: Turn, left: int) -> Answer:
    return referee_for(goal).answer(position, turn, left)
