"""The lessons' positions, in the form that a board in the browser takes."""

from games.history.places import find_place
from kropki import Colour, Options, Point, Variant
from kropki.colours import ByColour
from kropki.serial import Json
from kropki.tree import Tree
from kropki.tree_json import tree_json
from studies.lessons import LESSONS, Lesson


def lesson_json(lesson: Lesson) -> Json:
    """The tree's one line is the prelude, and from `start` on the solution."""
    tree = _tree(lesson, lesson.variant, (*lesson.prelude, *lesson.solution))
    flags = ("key", "takes_any_dot", "needs_drawn_ring", "shows_count")
    return {
        **{name: getattr(lesson, name) for name in flags},
        **{name: str(getattr(lesson, name)) for name in ("title", "task", "moral")},
        "tree": tree_json(tree),
        "start": len(lesson.prelude),
    }


def example_json(key: str, variant: Variant) -> Json:
    """A lesson's opening position, to be played on freely under any rules."""
    lesson = next(lesson for lesson in LESSONS if lesson.key == key)
    return tree_json(_tree(lesson, variant, lesson.prelude))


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
    find_place(tree, {"line": ",".join(line)})
    return tree
