"""Judges a reader's moves in an exercise, as `static/js/study/exercise.js` does on the page."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from django.dispatch import Signal
from pydantic import Field

from accounts.models import User
from runtime.json_input import StrictModel, at_most
from studies import nodes
from studies.limits import MAX_STEPS_AT_ONCE
from studies.models import Chapter
from studies.rows import ROOT_KEY, Row, text_of
from studies.wire import ExerciseVerdict

exercise_attempted = Signal()
"""Sent with the `user`, the `chapter`, `is_solved` and `is_helped`.

A receiver may return a sentence to show them.
"""

_MAX_STEP_LENGTH = 20_000


class ExerciseAttempt(StrictModel):
    steps: Annotated[
        list[Annotated[str, Field(max_length=_MAX_STEP_LENGTH)]], at_most(MAX_STEPS_AT_ONCE)
    ] = []
    """Both sides', from where the exercise begins, as a link writes them."""
    is_helped: bool = False
    """Whether the page has shown any of the answer."""


def judge(chapter: Chapter, user: User, attempt: ExerciseAttempt) -> ExerciseVerdict:
    is_solved = not attempt.is_helped and _solves(chapter, attempt.steps)
    heard = exercise_attempted.send(
        Chapter, user=user, chapter=chapter, is_solved=is_solved, is_helped=attempt.is_helped
    )
    return {"is_solved": is_solved, "note": next((note for _, note in heard if note), "")}


def _solves(chapter: Chapter, steps: Sequence[str]) -> bool:
    """Whether each step is right, and only the author's replies are left after the last."""
    if not (branch := nodes.branch(chapter, chapter.exercise) or nodes.branch(chapter, ROOT_KEY)):
        return False
    children: defaultdict[str, list[Row]] = defaultdict(list)
    for row in branch:
        children[row.parent].append(row)
    node, colour = branch[0], branch[0].step["to_move"]
    for text in steps:
        options = children[node.key]
        accepted = (row for row in options if "is_right" in row.notes and _is_turn_of(row, colour))
        right = {text_of(row.step): row for row in (*accepted, *options[:1])}
        if text not in right:
            return False
        node = right[text]
    while children[node.key]:
        if _is_turn_of(node := children[node.key][0], colour):
            return False
    return bool(steps)


def _is_turn_of(row: Row, colour: str) -> bool:
    return row.step.get("kind") in ("move", "stop") and row.step["colour"] == colour
