"""What a scout finds."""

from typing import NamedTuple

from kropki.puzzles.cropping import Window
from kropki.puzzles.puzzle import Puzzle


class Candidate(NamedTuple):
    puzzle: Puzzle
    window: Window
    """Where on the game's board it was found."""
