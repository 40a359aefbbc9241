"""The shapes of what a study board's script is told."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from kropki import Colour
from kropki.tree_wire import StepJson, StepMark, TreeJson  # noqa: F401 (scripts use their types)
from kropki.wire import Count, Hints, TurnDetails

Verdict = Literal["best", "good", "better", "no-better", "played"]


class Ruling(TypedDict):
    """A position, with the step to it if one was judged. `lead` is Blue's if it ended here."""

    step: NotRequired[StepJson]
    hints: Hints | None
    count: Count
    lead: float


class Prospects(TypedDict):
    """A side's expected final margin in dots, komi included, and its chance with best play."""

    lead: float
    win_chance: float


class SuggestedMove(Prospects):
    """The mover's prospects. The `line` is this move, and the turns expected to follow it."""

    dot: str
    line: list[TurnDetails]


class Advice(TypedDict):
    moves: list[SuggestedMove]  # The best first.
    stops: bool  # Whether STOP is better than any of them.
    blue: Prospects
    ownership: list[float]  # In reading order, from 1 if a point ends as Blue's to -1 if as Red's.
    is_final: bool  # Whether there is no deeper answer to ask for.


class Mistake(TypedDict):
    move: int  # The turn's number, from 1. A STOP counts as one.
    colour: Colour
    loss: int  # In dots.
    severity: float
    win_chances: list[float]  # The player's, after the better turn and after the one played.
    better: str | None  # A point or "stop". None after a STOP on the opponent's turn.
    line: list[TurnDetails]  # The better turn, and those expected to follow it.


class ReviewEstimate(Prospects):
    """Blue's prospects after so many steps of the game."""

    step: int


class ReviewProgress(TypedDict):
    type: Literal["progress"]
    done: int
    total: int
    place: int  # In the queue, from 1. It is 0 once the work has begun.
    is_delayed: bool  # Whether the computer is being prepared, or has failed.


class ReviewEnded(TypedDict):
    """Nothing works on the review. Asking for it gives its findings, or starts it again."""

    type: Literal["ended"]


ReviewMessage = ReviewProgress | ReviewEnded


class ReviewFindings(TypedDict):
    type: Literal["findings"]
    mistakes: list[Mistake]
    estimates: list[ReviewEstimate]


class Grade(TypedDict):
    """How a turn that was tried at a mistake compares. The prospects are its player's."""

    verdict: Verdict
    tried: Prospects
    played: Prospects
    best: Prospects
