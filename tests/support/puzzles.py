"""Puzzles that are small enough to read here."""

from kropki.puzzles.puzzle import Puzzle
from puzzles.models import store

TWO_WAYS = Puzzle.from_text("edge 1 0 ...../.Xo../.o.../...../.....")
"""`ab` and `ba` both reach the edge."""
TWO_MOVES = Puzzle.from_text("capture 2 0 ......./..xx.../.xO..../.x..x../..x..../......./.......")
"""`dc`, Red's `cd`, and `dd` solve it. After `gg`, Red escapes by `dc`."""


def add_to_site(problem):
    store([problem])
    return f"/puzzles/{problem.id}/"
