"""The lessons' positions and verdicts, in the form that a board in the browser takes."""

from typing import Annotated

from pydantic import Field

from kropki import Colour, Options, Point, Variant
from kropki.colours import ByColour
from kropki.position_links import resolve_position_link
from kropki.tree import Tree
from kropki.tree_json import step_json, tree_json
from kropki.tree_wire import TreeJson
from learning.lesson_checks import Attempt
from learning.lessons import LESSONS, Lesson
from learning.wire import LessonData, LessonVerdict
from runtime.json_input import StrictModel


class Answer(StrictModel):
    """What a learner has played in a lesson."""

    lesson: str = Field(max_length=100)
    line: list[Annotated[str, Field(max_length=1000)]] = Field(min_length=1, max_length=100)
    """The turns since the lesson began, as a link to a position writes them. Blue's is last."""
    has_drawn_ring: bool = False


def lesson_json(lesson: Lesson) -> LessonData:
    return {
        "key": lesson.key,
        "title": str(lesson.title),
        "task": str(lesson.task),
        "moral": str(lesson.moral),
        "hint": str(lesson.hint),
        "shows_count": lesson.shows_count,
        "tree": tree_json(_tree(lesson, lesson.variant, (*lesson.prelude, *lesson.solution))),
        "start": len(lesson.prelude),
    }


def example_json(key: str, variant: Variant) -> TreeJson:
    """A lesson's opening position, to be played on freely under any rules."""
    lesson = _lesson(key)
    return tree_json(_tree(lesson, variant, lesson.prelude))


def verdict_json(answer: Answer) -> LessonVerdict:
    """Judges a learner's answer, and returns their progress with Red's reply.

    Raises `ValueError` or `BadPositionLink` if the answer cannot be played in that lesson.
    """
    lesson = _lesson(answer.lesson)
    tree = _tree(lesson, lesson.variant, (*lesson.prelude, *answer.line))
    last = len(tree.steps) - 1
    step = tree.steps[last]
    if last <= len(lesson.prelude) or not step.turn or step.turn.colour is not Colour.BLUE:
        raise ValueError("the line must end with a turn of Blue's")
    before, after = tree.position_at(step.parent), tree.position_at(last)
    progress, reply = lesson.check(Attempt(before, step.turn, after, answer.has_drawn_ring))
    if reply is None:
        return {"progress": progress, "reply": None}
    replied = tree.add(last, reply, after.after(reply))
    return {"progress": progress, "reply": step_json(tree.steps[replied])}


def _lesson(key: str) -> Lesson:
    for lesson in LESSONS:
        if lesson.key == key:
            return lesson
    raise ValueError("there is no such lesson")


def _tree(lesson: Lesson, variant: Variant, line: tuple[str, ...]) -> Tree:
    rows = [row.split() for row in lesson.diagram.strip().splitlines()]
    blue, red = (
        tuple(
            Point(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == mark
        )
        for mark in "xo"
    )
    tree = Tree.starting(
        Options(variant, len(rows[0]), len(rows)), ByColour(blue, red), Colour.BLUE
    )
    resolve_position_link(tree, {"line": ",".join(line)})
    return tree
