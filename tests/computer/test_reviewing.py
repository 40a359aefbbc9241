import subprocess
import sys

import pytest

from kropki import Point, Variant
from kropki.computer.reviewing import Estimate, Loss, Reviewer
from kropki.notation import read_point
from kropki.position import Stop
from tests.support import missed_capture
from tests.support.diagrams import BLUE, NO_TERRITORY, OLD_STANDARD, RED, position_from

REVIEWER = Reviewer(playouts=150)


@pytest.mark.parametrize("variant", [Variant.TERRITORY, OLD_STANDARD])
def test_a_missed_capture_is_a_mistake_and_the_capture_is_none(variant):
    position = missed_capture.opening(variant)
    corner = position.judge_move(BLUE, Point(8, 0))
    missed = REVIEWER.compare(corner, position, [])
    assert missed.better.dot == read_point(missed_capture.CAPTURE)
    assert Loss.between(missed.best, missed.played, BLUE).is_mistake
    assert missed == REVIEWER.compare(corner, position, [])
    taken = REVIEWER.compare(missed.better, position, [])
    assert taken.best == taken.played


@pytest.mark.parametrize("to_move", [BLUE, RED])
def test_a_stop_that_gives_dots_away_is_a_mistake_on_either_side_s_turn(to_move):
    diagram = """
        . . . . . . .
        . x x x x x .
        . x x x x x .
        . . . . . . .
        . . . . . . .
        . . . . . . .
        . . . o . . .
    """
    position = position_from(NO_TERRITORY, diagram, to_move)
    stopped = REVIEWER.compare(position.judge_stop(BLUE), position, [])
    assert Loss.between(stopped.best, stopped.played, BLUE).dots > 5
    assert (stopped.better is None) == (to_move is RED)
    assert not isinstance(stopped.better, Stop)


@pytest.mark.parametrize(("komi", "expected"), [(0, (0, 0.5)), (1.5, (-1.5, 0)), (-2, (2, 1))])
def test_a_finished_game_is_estimated_by_its_score(komi, expected):
    position = position_from(NO_TERRITORY, ". . . . .\n" * 5)
    for colour in (BLUE, RED):
        position = position.after(position.judge_stop(colour))
    assert Reviewer(50, komi).analyse(position, []) == (Estimate(*expected), ())


@pytest.mark.parametrize(
    ("dots", "win_chance", "is_mistake"),
    [(0.9, 0.05, False), (1, 0, True), (-2, 0.3, True), (3, -0.2, False)],
)
def test_a_mistake_costs_dots_or_the_game(dots, win_chance, is_mistake):
    assert Loss(dots, win_chance).is_mistake == is_mistake


def test_its_types_load_without_the_search():
    check = "import sys, kropki.computer.reviewing; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
