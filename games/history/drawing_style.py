"""The colours and the outlines of marks that every picture of a position shares."""

from math import atan2, cos, sin, tau

from kropki import Colour, Point
from kropki.diagram import Diagram
from kropki.marks import Shape
from kropki.notation import read_points

PAPER, LINES, PENCIL, MARKER = "#fffefa", "#c5d5e6", "#5c6270", "#15181f"
INKS = {Colour.BLUE: "#1f48b8", Colour.RED: "#c42323"}

Stroke = list[tuple[float, float]]
"""A line through these places, which are measured in squares."""

# An arrow stops short of its points, so that it covers neither's dot.
_ARROW_GAP, _BARB_LENGTH, _BARB_ANGLE = 0.3, 0.32, tau / 12


def _polygon(corners: int, radius: float) -> Stroke:
    """Returns a closed regular polygon around the origin, with a corner at the top."""
    angles = [tau * corner / corners for corner in range(corners + 1)]
    return [(radius * sin(angle), -radius * cos(angle)) for angle in angles]


# Around the marked point, and large enough to be seen round a dot.
_SHAPES: dict[Shape, list[Stroke]] = {
    Shape.TRIANGLE: [_polygon(3, 0.52)],
    Shape.SQUARE: [[(-0.35, -0.35), (0.35, -0.35), (0.35, 0.35), (-0.35, 0.35), (-0.35, -0.35)]],
    Shape.CIRCLE: [_polygon(32, 0.36)],
    Shape.CROSS: [[(-0.33, -0.33), (0.33, 0.33)], [(0.33, -0.33), (-0.33, 0.33)]],
}


def strokes(diagram: Diagram) -> list[Stroke]:
    """The lines of its shapes and arrows."""
    found: list[Stroke] = []
    for mark in diagram.marks:
        left, top = mark.point
        if mark.shape:
            found += ([(left + x, top + y) for x, y in each] for each in _SHAPES[mark.shape])
        elif mark.to:
            found += _arrow(mark.point, mark.to)
    return found


def _arrow(tail: Point, head: Point) -> list[Stroke]:
    def moved(place: tuple[float, float], length: float, turn: float = 0) -> tuple[float, float]:
        angle = atan2(head.y - tail.y, head.x - tail.x) + turn
        return place[0] + length * cos(angle), place[1] + length * sin(angle)

    tip = moved(head, -_ARROW_GAP)
    left, right = (moved(tip, -_BARB_LENGTH, turn) for turn in (_BARB_ANGLE, -_BARB_ANGLE))
    return [[moved(tail, _ARROW_GAP), tip], [left, tip, right]]


def labels(diagram: Diagram) -> list[tuple[Point, str, str | None]]:
    """Each label's point and text, and the ink of the dot that it stands on."""
    marks = [mark for mark in diagram.marks if mark.label]
    sides = Colour if marks else ()
    inks = {dot: INKS[side] for side in sides for dot in read_points(diagram.dots.of(side))}
    return [(mark.point, mark.label, inks.get(mark.point)) for mark in marks]


def label_size(label: str) -> float:
    return 0.6 if len(label) == 1 else 0.42
