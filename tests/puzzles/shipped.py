"""The puzzles that a migration adds to every site."""

import csv
from functools import cache
from pathlib import Path

from kropki.puzzles.puzzle import Puzzle

_FILE = Path(__file__).parents[2] / "puzzles/migrations/0002_shipped_puzzles.csv"
LINES = [row["text"] for row in csv.DictReader(_FILE.read_text("ascii").splitlines())]


@cache
def shipped_puzzles():
    return tuple(map(Puzzle.from_text, LINES))
