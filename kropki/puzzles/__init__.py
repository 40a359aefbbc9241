"""Puzzles, each proved by exact search. docs/contributors/puzzle-mining.md describes them.

The names exported here are what a site needs to pose and judge them. New ones come from `mining`.
Only `self_play` loads Numba, NumPy and ONNX Runtime.
"""

from kropki.puzzles.goals import Goal, GoalKind
from kropki.puzzles.judging import Verdict, hint, judge, solution, write_turn
from kropki.puzzles.puzzle import BadPuzzle, Puzzle, Theme
from kropki.puzzles.referees.base import Status
from kropki.puzzles.shipped import shipped_puzzles

__all__ = [
    "BadPuzzle",
    "Goal",
    "GoalKind",
    "Puzzle",
    "Status",
    "Theme",
    "Verdict",
    "hint",
    "judge",
    "shipped_puzzles",
    "solution",
    "write_turn",
]
