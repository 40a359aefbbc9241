"""A position as SVG or PNG."""

from io import BytesIO

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from games.history.canvas import Canvas
from games.history.drawing_style import (
    INKS,
    LINES,
    MARKER,
    PAPER,
    PENCIL,
    label_size,
    labels,
    strokes,
)
from kropki import Colour
from kropki.diagram import Diagram
from kropki.notation import read_points
from kropki.sentences import printable

_MAX_SIZE = (1000, 1000)


def svg(diagram: Diagram, title: str = "") -> SafeString:
    """Draws a position as SVG: a whole file if it has a title, or else an inline thumbnail."""
    right, bottom = diagram.width - 1, diagram.height - 1
    lines = [f"M{x} 0V{bottom}" for x in range(diagram.width)]
    lines += [f"M0 {y}H{right}" for y in range(diagram.height)]
    sides = [
        {
            "colour": colour,
            "ink": INKS[colour],
            "dots": "".join(f"M{x} {y}h0" for x, y in read_points(diagram.dots.of(colour))),
            "realms": "".join(map(_outline, diagram.rings.of(colour))),
        }
        for colour in Colour
    ]
    context = {
        "title": printable(title),
        "across": diagram.width + 1,
        "down": diagram.height + 1,
        "lines": "".join(lines),
        "sides": sides,
        "last_move": read_points(diagram.last_move),
        "shapes": "".join(
            "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in stroke) for stroke in strokes(diagram)
        ),
        # As text, since a template would write a fraction with the reader's decimal comma.
        "labels": [
            {"point": point, "text": text, "size": f"{label_size(text):.2f}", "ink": ink}
            for point, text, ink in labels(diagram)
        ],
        "colours": {"paper": PAPER, "lines": LINES, "pencil": PENCIL, "marker": MARKER},
    }
    return render_to_string("games/picture.svg", context)


def _outline(ring: str) -> str:
    return "M" + " ".join(f"{x},{y}" for x, y in read_points(ring)) + "z"


def png(diagram: Diagram) -> bytes:
    file = BytesIO()
    Canvas(diagram.width, diagram.height, _MAX_SIZE).picture(diagram).save(file, "PNG")
    return file.getvalue()
