"""Shapes and labels that an annotator puts on points. The rules ignore them."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from kropki.grid import Point
from kropki.sentences import printable

MAX_LABEL_LENGTH = 32


class Shape(StrEnum):
    TRIANGLE = "triangle"
    SQUARE = "square"
    CIRCLE = "circle"
    CROSS = "cross"


class Mark(NamedTuple):
    """A shape or a label, never both."""

    point: Point
    shape: Shape | None = None
    label: str = ""


def normalised(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """Returns the marks sorted by point, with each label cut to one short line.

    A point keeps only its last shape and its last label.
    """
    kept: dict[tuple[Point, bool], Mark] = {}
    for point, shape, text in marks:
        if shape:
            kept[point, False] = Mark(point, shape)
        elif label := " ".join(filter(None, map(printable, text.split())))[
            :MAX_LABEL_LENGTH
        ].strip():
            kept[point, True] = Mark(point, label=label)
    return tuple(kept[key] for key in sorted(kept))
