"""A game with its variations and comments. The steps are a flat list, so nothing recurses."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kropki.board import Realm
from kropki.colours import Colour, Score
from kropki.grid import Point
from kropki.marks import Mark
from kropki.options import Options
from kropki.position import Move, Position, SetUpChange, Turn
from kropki.starts import SetUp

ROOT = 0

_KOMI = re.compile(r"[+-]?(?:[0-9]{1,4}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})")


def read_komi(written: str) -> float | None:
    return float(written.replace(",", ".")) if _KOMI.fullmatch(written) else None


class Step(NamedTuple):
    parent: int
    """An earlier step's index. The root's is -1."""
    turn: Turn | None
    """The move or STOP. None at the root, at a set-up step, and where a variation has no move."""
    score: Score
    to_move: Colour
    comment: str = ""
    left: int | None = None
    """The mover's time after the move, in milliseconds."""
    spent: int | None = None
    """The time that the move took, in milliseconds."""
    pools: tuple[Realm, ...] | None = None
    """The pools of the count, if the game was counted here."""
    set_up: SetUpChange | None = None
    """The dots added and removed, if this is a set-up step. The root never is one."""
    marks: tuple[Mark, ...] = ()

    @property
    def change(self) -> Turn | SetUpChange | None:
        """What the step does to the position."""
        return self.turn or self.set_up

    @classmethod
    def to(cls, reached: Position, parent: int, change: Turn | SetUpChange | None) -> Step:
        """The step whose change leads to `reached`."""
        turn, set_up = (None, change) if isinstance(change, SetUpChange) else (change, None)
        return cls(parent, turn, reached.board.score, reached.to_move, set_up=set_up)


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
        """The position at the root. It has no instant win, since a record may play on past one."""
        options = replace(self.options, instant_win=0)
        return Position.opening(options, self.set_up, self.steps[ROOT].to_move)

    @property
    def komi(self) -> float:
        """What is added to Red's score. It is 0 if KM is missing or is no number."""
        return read_komi(self.facts.get("KM", "")) or 0.0

    def children(self) -> list[list[int]]:
        """Returns the indices of each step's children, in a list parallel to `steps`."""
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
        """Returns the position after a step, by applying the stored turns without judging them."""
        turns = []
        while index != ROOT:
            turns.append(self.steps[index].change)
            index = self.steps[index].parent
        position = self.opening
        for turn in filter(None, reversed(turns)):
            position = position.after(turn)
        return position

    def recent_dots(self, index: int) -> list[Point]:
        """The dots played up to a step, newest last. A set-up step may have erased earlier ones."""
        dots = []
        while index != ROOT and not (step := self.steps[index]).set_up:
            if isinstance(step.turn, Move):
                dots.append(step.turn.dot)
            index = step.parent
        return dots[::-1]

    def add(self, parent: int, change: Turn | SetUpChange | None, reached: Position) -> int:
        """Appends a child of `parent` that leads to `reached`, and returns its index."""
        self.steps.append(Step.to(reached, parent, change))
        return len(self.steps) - 1

    def amend(self, index: int, **changes: Any) -> None:
        """Replaces some fields of the step at `index`."""
        self.steps[index] = self.steps[index]._replace(**changes)
