"""What a picture of a position shows."""

from __future__ import annotations

from typing import NamedTuple

from kropki.colours import ByColour, Colour
from kropki.marks import Mark
from kropki.notation import write_point, write_points, write_ring
from kropki.position import Move, Position, Turn
from kropki.tree import Tree


class Diagram(NamedTuple):
    """The dots, rings and marks to draw. Points and rings are in SGF's letters."""

    width: int
    height: int
    dots: ByColour[str]
    rings: ByColour[list[str]]
    last_move: str
    marks: tuple[Mark, ...] = ()

    @classmethod
    def of(
        cls, position: Position, last: Turn | None = None, marks: tuple[Mark, ...] = ()
    ) -> Diagram:
        board, grid = position.board, position.board.grid
        realms = [placed.realm for placed in board.outermost]
        rings = ([write_ring(ring) for owner, ring in realms if owner is side] for side in Colour)
        dots = (write_points(grid.points(each)) for each in board.dots)
        last_move = write_point(last.dot) if isinstance(last, Move) else ""
        return cls(grid.width, grid.height, ByColour(*dots), ByColour(*rings), last_move, marks)

    @classmethod
    def at(cls, tree: Tree, index: int) -> Diagram:
        return cls.of(tree.position_at(index), tree.steps[index].turn, tree.steps[index].marks)

    @classmethod
    def from_text(cls, width: int, height: int, text: str) -> Diagram:
        blue, red = (side.split(".") for side in text.split(" "))
        return cls(width, height, ByColour(blue[0], red[0]), ByColour(blue[1:], red[1:]), "")

    def as_text(self) -> str:
        """Returns the stored form: each side's dots, then its rings after full stops."""
        return " ".join(".".join([self.dots.of(side), *self.rings.of(side)]) for side in Colour)
