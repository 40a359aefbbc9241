"""The shapes of what the tutorial's script is told."""

from typing_extensions import TypedDict

from kropki.tree_wire import StepJson, TreeJson
from learning.lesson_checks import Progress


class LessonData(TypedDict):
    """Its tree holds the prelude, and from step `start` on the solution."""

    key: str
    title: str
    task: str
    moral: str
    hint: str
    shows_count: bool
    tree: TreeJson
    start: int


class LessonVerdict(TypedDict):
    progress: Progress
    reply: StepJson | None
