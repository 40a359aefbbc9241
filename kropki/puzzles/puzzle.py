"""A puzzle, and the forms that it is written in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256

from kropki.colours import BLUE, RED, ByColour
from kropki.grid import Point
from kropki.marks import Mark, Shape
from kropki.options import BadOptions, Options
from kropki.position import Position
from kropki.puzzles.goals import Goal, GoalKind
from kropki.sgf.writer import write
from kropki.tree import ROOT, Tree

MAX_DEPTH = 7
ID_LENGTH = 10


class BadPuzzle(ValueError):
    """A line of text that is not a puzzle, or a puzzle that fails its proof."""


class Theme(StrEnum):
    CAPTURE = "capture"
    LADDER = "ladder"
    NET = "net"
    SAVE = "save"
    EDGE = "edge"
    POOL = "pool"
    CLOSE = "close"
    STOP = "stop"

    @property
    def goal_kind(self) -> GoalKind:
        return _GOAL_KINDS.get(self, GoalKind.CAPTURE)


_GOAL_KINDS = {
    Theme.SAVE: GoalKind.SAVE,
    Theme.EDGE: GoalKind.CONNECT,
    Theme.CLOSE: GoalKind.LEAD,
    Theme.STOP: GoalKind.STOP,
}
_TARGET_CELLS = {GoalKind.CAPTURE: {"O"}, GoalKind.CONNECT: {"X"}, GoalKind.SAVE: {"X"}}
_LINE = re.compile(rf"({'|'.join(Theme)}) ([1-{MAX_DEPTH}]) ([0-9]{{1,3}}) ([.xoXO/]+)")

# A guess at the rating of a puzzle one move deep, and at what each further move adds.
_RATINGS = {
    Theme.CAPTURE: (800, 200),
    Theme.LADDER: (850, 120),
    Theme.NET: (1050, 190),
    Theme.SAVE: (1000, 150),
    Theme.EDGE: (900, 250),
    Theme.POOL: (950, 200),
    Theme.CLOSE: (1300, 0),
    Theme.STOP: (1350, 0),
}


@dataclass(frozen=True, slots=True)
class Puzzle:
    theme: Theme
    goal: Goal
    position: Position
    """Blue is to move, and there is no realm."""

    @classmethod
    def from_text(cls, text: str) -> Puzzle:
        """Reads what `as_text` wrote, or raises `BadPuzzle`. It proves nothing."""
        if not (match := _LINE.fullmatch(text.strip())):
            raise BadPuzzle("A puzzle is a theme, its moves, an amount and rows of points.")
        theme, rows = Theme(match[1]), match[4].split("/")
        if len(set(map(len, rows))) > 1:
            raise BadPuzzle("The rows differ in length.")
        if set(match[4]) & set("XO") != _TARGET_CELLS.get(theme.goal_kind, set()):
            raise BadPuzzle("The marked dots do not suit the theme.")
        try:
            options = Options(theme.goal_kind.variant, len(rows[0]), len(rows))
        except BadOptions as error:
            raise BadPuzzle(str(error)) from None
        goal = Goal(theme.goal_kind, int(match[2]), _points(rows, "XO"), int(match[3]))
        set_up = ByColour(_points(rows, "xX"), _points(rows, "oO"))
        return cls(theme, goal, Position.opening(options, set_up, BLUE))

    def as_text(self) -> str:
        """Returns one line. In its rows x is Blue, o is Red, and capitals are the target."""
        return f"{self.theme} {self.goal.moves} {self.goal.amount} {'/'.join(self._rows())}"

    @property
    def id(self) -> str:
        """A digest of the dots, which is the same however the board is turned or mirrored."""
        canonical = min("/".join(rows).lower() for rows in _orientations(self._rows()))
        return sha256(canonical.encode()).hexdigest()[:ID_LENGTH]

    @property
    def depth(self) -> int:
        """The moves that Blue needs against the best defence."""
        return self.goal.moves

    @property
    def difficulty(self) -> int:
        """A first rating, on Glicko-2's usual scale, from the theme and how far one must read."""
        base, per_move = _RATINGS[self.theme]
        moves_read = self.goal.amount if self.theme is Theme.SAVE else self.depth
        return base + per_move * (moves_read - 1)

    @property
    def tree(self) -> Tree:
        """The position as a game with no moves, and triangles on the target."""
        board = self.position.board
        set_up = ByColour(*(tuple(board.grid.points(dots)) for dots in board.dots))
        tree = Tree.starting(self.position.options, set_up, BLUE)
        marks = tuple(Mark(dot, Shape.TRIANGLE) for dot in sorted(self.goal.target))
        tree.amend(ROOT, marks=marks)
        return tree

    @property
    def sgf(self) -> str:
        return write(self.tree)

    def _rows(self) -> list[str]:
        board, grid = self.position.board, self.position.board.grid
        cells = dict.fromkeys(grid.points(board.live(BLUE)), "x")
        cells |= dict.fromkeys(grid.points(board.live(RED)), "o")
        cells |= {dot: cells[dot].upper() for dot in self.goal.target}
        return [
            "".join(cells.get(Point(x, y), ".") for x in range(grid.width))
            for y in range(grid.height)
        ]


def _points(rows: list[str], cells: str) -> tuple[Point, ...]:
    return tuple(
        Point(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell in cells
    )


def _orientations(rows: list[str]) -> Iterator[list[str]]:
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        yield rows
        yield rows[::-1]
