"""What every referee does."""

from abc import ABC, abstractmethod
from enum import StrEnum
from typing import NamedTuple

from kropki.colours import BLUE
from kropki.position import Position, Turn
from kropki.puzzles.goals import Goal


class Status(StrEnum):
    RIGHT = "right"
    """The goal can still be forced, and Blue is to move again."""
    SOLVED = "solved"
    WRONG = "wrong"


class Answer(NamedTuple):
    status: Status
    turns: tuple[Turn, ...] = ()
    """What follows Blue's turn: Red's reply if it was right, or the refutation if it was wrong."""
    nodes: int = 0
    """The positions that were searched to find this."""


class Referee(ABC):
    """Answers depend only on the arguments. `left` counts Blue's moves, this one included."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal

    @abstractmethod
    def answer(self, position: Position, turn: Turn, left: int) -> Answer:
        """Judges a legal turn of Blue's in `position`."""

    def turns(self, position: Position) -> list[Turn]:
        """The turns that Blue may choose from, with one for each free point."""
        board = position.board
        return [position.judge_move(BLUE, dot) for dot in board.grid.points(board.free)]

    def right_turn(self, position: Position, left: int) -> Turn | None:
        """Returns a turn that is not wrong, if there is one."""
        for turn in self.turns(position):
            if self.answer(position, turn, left).status is not Status.WRONG:
                return turn
        return None
