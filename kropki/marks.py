"""Shapes, labels and arrows that an annotator puts on points. The rules ignore them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from kropki.errors import IllegalMove, OffBoard
from kropki.grid import Grid, Point
from kropki.sentences import Sentence, gettext_noop, printable

MAX_LABEL_LENGTH = 32
MAX_ARROWS = 100
"""In one position. Unlike the other marks, arrows are not bounded by the number of points."""


class Shape(StrEnum):
    TRIANGLE = "triangle"
    SQUARE = "square"
    CIRCLE = "circle"
    CROSS = "cross"


@dataclass(frozen=True, slots=True)
class Mark:
    """Exactly one of a shape, a label and an arrow."""

    point: Point
    shape: Shape | None = None
    label: str = ""
    to: Point | None = None
    """The head of an arrow, whose tail is `point`."""


class ArrowTooShort(IllegalMove):
    code = "arrow-too-short"
    template = gettext_noop("An arrow must join two different points.")


class TooManyArrows(IllegalMove):
    code = "too-many-arrows"
    template = gettext_noop("A position may have at most %(arrows)d arrows.")

    @property
    def sentence(self) -> Sentence:
        return Sentence(self.template, arrows=MAX_ARROWS)


def check_fits(mark: Mark, grid: Grid) -> None:
    """Raises `IllegalMove` if the mark cannot be drawn on the board."""
    for end in (mark.point, mark.to):
        if end is not None and end not in grid:
            raise OffBoard(end)
    if mark.to == mark.point:
        raise ArrowTooShort(mark.point)


def checked(marks: Iterable[Mark], grid: Grid) -> tuple[Mark, ...]:
    """Returns the marks normalised. Raises `IllegalMove` unless all of them can be drawn."""
    listed = list(marks)
    for mark in listed:
        check_fits(mark, grid)
    if has_too_many_arrows(listed):
        raise TooManyArrows
    return normalised(listed)


def has_too_many_arrows(marks: Iterable[Mark]) -> bool:
    return len({(mark.point, mark.to) for mark in marks if mark.to}) > MAX_ARROWS


def normalised(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """Returns the marks sorted by point, arrows last, with each label cut to one short line.

    A point keeps only its last shape and its last label. Each arrow is kept once, and only the
    first `MAX_ARROWS` are.
    """
    kept: dict[tuple[Point, bool], Mark] = {}
    arrows: set[tuple[Point, Point]] = set()
    for mark in marks:
        point = mark.point
        if mark.to:
            if len(arrows) < MAX_ARROWS:
                arrows.add((point, mark.to))
        elif mark.shape:
            kept[point, False] = Mark(point, mark.shape)
        elif label := _one_short_line(mark.label):
            kept[point, True] = Mark(point, label=label)
    return (
        *(kept[key] for key in sorted(kept)),
        *(Mark(tail, to=head) for tail, head in sorted(arrows)),
    )


def _one_short_line(text: str) -> str:
    return " ".join(filter(None, map(printable, text.split())))[:MAX_LABEL_LENGTH].strip()
