"""The puzzles that come with the package."""

from functools import cache
from importlib.resources import files

from kropki.puzzles.puzzle import Puzzle


@cache
def shipped_puzzles() -> tuple[Puzzle, ...]:
    text = files("kropki.puzzles").joinpath("shipped.txt").read_text(encoding="ascii")
    return tuple(map(Puzzle.from_text, text.splitlines()))
