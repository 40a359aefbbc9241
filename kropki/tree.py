"""A game with its variations and comments. The steps are a flat list, so nothing recurses."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kropki.board import Realm
from kropki.colours import Colour, Score
from kropki.options import Options
from kropki.position import Position, Turn
from kropki.starts import SetUp

ROOT = 0


class Step(NamedTuple):
    parent: int
    """An earlier step's index. The root's is -1."""
    turn: Turn | None
    """None at the root, and where a variation opens with no move."""
    score: Score
    to_move: Colour
    comment: str = ""
    left: int | None = None
    """The mover's time after the move, in milliseconds."""
    spent: int | None = None
    pools: tuple[Realm, ...] | None = None
    """Given if the game was counted here."""


@dataclass
class Tree:
    options: Options
    set_up: SetUp
    steps: list[Step]
    """Of a step's children, the first in this list continues its line."""
    facts: dict[str, str] = field(default_factory=dict)
    """Names, date, result and the like, by their SGF property."""

    @classmethod
    def starting(cls, options: Options, set_up: SetUp, to_move: Colour) -> Tree:
        return cls(options, set_up, [Step(-1, None, Score(0, 0), to_move)])

    @property
    def opening(self) -> Position:
        """Without the instant win, because a record may play on past one."""
        options = replace(self.options, instant_win=0)
        return Position.opening(options, self.set_up, self.steps[ROOT].to_move)

    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.steps]
        for index in range(1, len(self.steps)):
            children[self.steps[index].parent].append(index)
        return children

    def main_line(self) -> list[int]:
        line = [ROOT]
        for index, step in enumerate(self.steps):
            if step.parent == line[-1]:
                line.append(index)
        return line

    def position_at(self, index: int) -> Position:
        """Applies the turns as they were stored, and asks the rules nothing."""
        turns = []
        while index != ROOT:
            turns.append(self.steps[index].turn)
            index = self.steps[index].parent
        position = self.opening
        for turn in filter(None, reversed(turns)):
            position = position.after(turn)
        return position

    def add(self, parent: int, turn: Turn | None, reached: Position) -> int:
        self.steps.append(Step(parent, turn, reached.board.score, reached.to_move))
        return len(self.steps) - 1

    def amend(self, index: int, **changes: Any) -> None:
        self.steps[index] = self.steps[index]._replace(**changes)
