"""The shapes of what a study board's script is told."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from kropki import Colour
from kropki.tree_wire import StepJson, StepMark, TreeJson  # noqa: F401 (scripts use their types)
from kropki.wire import Count, Hints, TurnDetails
from runtime.errors import Refused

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


class NodeJson(TypedDict):
    """A chapter's node. The `parent` in its step means nothing."""

    key: str
    parent: str
    step: StepJson
    is_played: bool  # In the game that its chapter follows, or followed.
    is_right: bool  # As an exercise's answer, though it is not the main line.


class TreePatch(TypedDict):
    nodes: list[NodeJson]  # New or replaced. A new one becomes its parent's last child.
    removed: list[str]  # Each with all that follows it.
    orders: dict[str, list[str]]  # The keys of a node's children.


class StudyEdit(TypedDict):
    """One that has neither `patch` nor `shown` only takes up its number."""

    type: Literal["edit"]
    seq: int
    id: str | None  # Of the operation that made it.
    chapter: NotRequired[str]
    patch: NotRequired[TreePatch]
    shown: NotRequired[str]  # The node that the presenter has gone to.


class ChapterSummary(TypedDict):
    id: str
    title: str
    exercise: str | None  # The node at which it begins.
    is_live: bool  # Whether it follows a running game.
    is_closed: bool  # To the reader, who plays in that game.
    result: str  # Of the game that it followed, in words.


class StudyOverview(TypedDict):
    type: Literal["study"]
    user: int | None  # Whom it is for, which a log-out changes.
    title: str
    chapters: list[ChapterSummary]
    presenter: str | None
    is_presenter: bool
    is_editor: bool
    may_present: bool  # Whether they may take the board unasked.
    has_chat: bool


class StudyPresence(TypedDict):
    type: Literal["presence"]
    nicks: list[str]
    count: int  # Of people, named or not.
    pages: int  # One person may have several, such as on a laptop and a projector.
    has_presenter: bool


class StudyOutdated(TypedDict):
    """The page has missed too much to catch up, and must be loaded again."""

    type: Literal["outdated"]


StudyMessage = StudyEdit | StudyOverview | StudyPresence | StudyOutdated


class ShownPlace(TypedDict):
    chapter: str
    node: str


class ChapterData(TypedDict):
    """What a study's page has besides its board's data."""

    study: str
    chapter: str
    user: int | None
    seq: int
    overview: StudyOverview
    keys: list[str]  # One for each of the tree's steps.
    played: list[str]
    right: list[str]
    shown: ShownPlace  # Where the presenter last was.


class ExerciseVerdict(TypedDict):
    is_solved: bool
    note: str  # What it means for the reader's homework, if anything.


class Applied(TypedDict):
    type: Literal["applied"]
    id: str
    seq: int
    has_changed: bool  # False if the study was so already.


OperationOutcome = Applied | Refused
