import pytest

from kropki.computer.boards import board_of
from kropki.computer.core import ladders
from kropki.computer.core.board import Board, index_of
from tests.support.diagrams import BLUE, RED, TERRITORY, dots_in, orientations, position_from

CHASE = """
    . . . . . . . . .
    . . x . . . . . .
    . x o * . . . . .
    . x . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . ? ? . .
    . . . . . ? . . .
    . . . . . . . . .
"""
FLIGHT = """
    . . . . . . . . .
    . . x . . . . . .
    . x o x . . . . .
    . x * . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . ? ? . .
    . . . . . ? . . .
    . . . . . . . . .
"""


@pytest.mark.parametrize(
    ("diagram", "to_move", "in_the_way", "verdict"),
    [
        (CHASE, BLUE, "x", ladders.CHASE_WINS),
        (CHASE, BLUE, ".", ladders.CHASE_FAILS),
        (CHASE, BLUE, "o", ladders.CHASE_FAILS),
        (FLIGHT, RED, "x", ladders.ESCAPE_FAILS),
        (FLIGHT, RED, ".", ladders.ESCAPES),
        (FLIGHT, RED, "o", ladders.ESCAPES),
    ],
)
def test_a_ladder_works_only_if_it_runs_into_the_chaser(diagram, to_move, in_the_way, verdict):
    for turned in orientations(diagram.replace("?", in_the_way)):
        board = board_of(position_from(TERRITORY, turned, to_move))
        [point] = dots_in(turned, "*")
        assert ladders.read_ladder(board, Board.zeroed(), index_of(*point)) == verdict
