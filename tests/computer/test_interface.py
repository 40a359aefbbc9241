"""What docs/programs/python.md promises to a program that uses the computer."""

import math
import pickle
import subprocess
import sys
from pathlib import Path

from kropki import Game, Options, Point
from kropki.computer.player import think

ROOT = Path(__file__).parents[2]
DOCTEST_WITHOUT_DJANGO = """
import doctest, sys
sys.modules["django"] = None  # Makes every import of it fail.
failed, attempted = doctest.testfile("docs/programs/python.md", module_relative=False)
sys.exit(failed or not attempted)
"""


def test_the_documented_example_runs_without_django():
    command = [sys.executable, "-c", DOCTEST_WITHOUT_DJANGO]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_a_position_outlasts_later_moves_and_can_be_pickled():
    game = Game(Options(width=5, height=5))
    game.play(Point(2, 2))
    position = game.position
    game.play(Point(1, 1))
    assert game.position != position
    copy = pickle.loads(pickle.dumps(position))
    game.undo()
    answers = [think(each, (), level=3, seconds=math.inf, seed=0) for each in (copy, game.position)]
    assert answers[0] == answers[1]
