"""The shapes of what a puzzle's script is told."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from kropki.puzzles.referees.base import Status
from kropki.tree_wire import StepJson, TreeJson


class PuzzleData(TypedDict):
    tree: TreeJson
    moves: int
    url: str
    answer_url: str
    is_rated: bool


class PuzzleAnswer(TypedDict):
    status: Status | Literal["shown"]
    steps: list[StepJson]  # What follows on the board.
    rating_change: NotRequired[int]  # That of the first try.
    note: NotRequired[str]  # What it means for the solver's homework.
    standing: NotRequired[dict[str, str | int]]
