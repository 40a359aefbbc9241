"""A game whose mistake is plain to any computer: Blue plays in a corner, and three dots escape."""

from kropki import Options
from kropki.colours import ByColour
from kropki.position import Position
from tests.support.diagrams import BLUE, dots_in

DIAGRAM = """
    . . . x . . . . .
    . . x x x . . . .
    x x o o o x x x x
    . . x . x . . . .
    . . . o . . . . .
    . . . o . . . . .
    . . . o . . . . .
    . . . o . . . . .
    . . . o . . . . .
"""
SET_UP = ByColour(dots_in(DIAGRAM, "x"), dots_in(DIAGRAM, "o"))
CAPTURE, MOVES = "dd", "ia dd"


def opening(variant):
    return Position.opening(Options(variant, 9, 9), SET_UP, BLUE)
