"""A position as SVG or PNG."""

from functools import cache
from io import BytesIO
from math import cos, sin, tau

from anyascii import anyascii
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from PIL import Image, ImageDraw, ImageFont

from kropki import Colour, Point
from kropki.diagram import Diagram
from kropki.marks import MAX_LABEL_LENGTH, Shape
from kropki.notation import read_points
from kropki.sentences import printable

PAPER, LINES, PENCIL, MARKER = "#fffefa", "#c5d5e6", "#5c6270", "#15181f"
INKS = {Colour.BLUE: "#1f48b8", Colour.RED: "#c42323"}

_MAX_SIDE_PIXELS = 1000
# Pillow draws with hard edges, so the picture is drawn large and then shrunk.
_OVERSAMPLING = 2

Stroke = list[tuple[float, float]]


def _polygon(corners: int, radius: float) -> Stroke:
    """Returns a closed regular polygon around the origin, with a corner at the top."""
    angles = [tau * corner / corners for corner in range(corners + 1)]
    return [(radius * sin(angle), -radius * cos(angle)) for angle in angles]


# In squares from the marked point, and large enough to be seen round a dot.
_STROKES: dict[Shape, list[Stroke]] = {
    Shape.TRIANGLE: [_polygon(3, 0.52)],
    Shape.SQUARE: [[(-0.35, -0.35), (0.35, -0.35), (0.35, 0.35), (-0.35, 0.35), (-0.35, -0.35)]],
    Shape.CIRCLE: [_polygon(32, 0.36)],
    Shape.CROSS: [[(-0.33, -0.33), (0.33, 0.33)], [(0.33, -0.33), (-0.33, 0.33)]],
}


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
            "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in stroke) for stroke in _strokes(diagram)
        ),
        # As text, since a template would write a fraction with the reader's decimal comma.
        "labels": [
            {"point": point, "text": text, "size": f"{_font_size(text):.2f}", "ink": ink}
            for point, text, ink in _labels(diagram)
        ],
        "colours": {"paper": PAPER, "lines": LINES, "pencil": PENCIL, "marker": MARKER},
    }
    return render_to_string("games/picture.svg", context)


def _outline(ring: str) -> str:
    return "M" + " ".join(f"{x},{y}" for x, y in read_points(ring)) + "z"


def _strokes(diagram: Diagram) -> list[Stroke]:
    return [
        [(point.x + x, point.y + y) for x, y in stroke]
        for point, shape, _ in diagram.marks
        if shape
        for stroke in _STROKES[shape]
    ]


def _labels(diagram: Diagram) -> list[tuple[Point, str, str | None]]:
    """Each label's point and text, and the ink of the dot that it stands on."""
    labels = [mark for mark in diagram.marks if mark.label]
    sides = Colour if labels else ()
    inks = {dot: INKS[side] for side in sides for dot in read_points(diagram.dots.of(side))}
    return [(point, label, inks.get(point)) for point, _, label in labels]


def _font_size(label: str) -> float:
    return 0.6 if len(label) == 1 else 0.42


def png(diagram: Diagram) -> bytes:
    square = _OVERSAMPLING * (_MAX_SIDE_PIXELS // (max(diagram.width, diagram.height) + 2))
    size = (diagram.width + 2) * square, (diagram.height + 2) * square
    image = Image.new("RGB", size, PAPER)
    canvas = _Canvas(image, square)
    canvas.grid(diagram.width, diagram.height)
    for colour in Colour:
        for ring in diagram.rings.of(colour):
            canvas.realm(ring, INKS[colour])
    for colour in Colour:
        canvas.discs(diagram.dots.of(colour), 0.27, fill=INKS[colour])
    canvas.discs(diagram.dots.red, 0.09, fill=PAPER)
    canvas.discs(diagram.last_move, 0.45, outline=PENCIL)
    for stroke in _strokes(diagram):
        canvas.stroke(stroke)
    for point, text, ink in _labels(diagram):
        canvas.label(point, text, ink)
    file = BytesIO()
    image.reduce(_OVERSAMPLING).save(file, "PNG")
    return file.getvalue()


class _Canvas:
    """Draws on a Pillow image. Its methods measure in squares of the board, not in pixels."""

    def __init__(self, image: Image.Image, square: int) -> None:
        self._draw = ImageDraw.Draw(image, "RGBA")
        self._square = square
        self._font = cache(ImageFont.load_default)

    def grid(self, width: int, height: int) -> None:
        font = self._font(self._square * 0.42)
        for x in range(width):
            self._draw.line(
                [self._to_pixels(x, 0), self._to_pixels(x, height - 1)], LINES, _OVERSAMPLING
            )
            self._draw.text(self._to_pixels(x, -0.8), str(x + 1), PENCIL, font, anchor="mm")
        for y in range(height):
            self._draw.line(
                [self._to_pixels(0, y), self._to_pixels(width - 1, y)], LINES, _OVERSAMPLING
            )
            self._draw.text(self._to_pixels(-0.8, y), str(y + 1), PENCIL, font, anchor="mm")

    def realm(self, ring: str, ink: str) -> None:
        corners = [self._to_pixels(*dot) for dot in read_points(ring)]
        self._draw.polygon(corners, f"{ink}38")
        self._draw.line(corners, ink, self._square // 10)

    def discs(
        self, points: str, radius: float, fill: str | None = None, outline: str | None = None
    ) -> None:
        for point in read_points(points):
            centre, width = self._to_pixels(*point), self._square // 16
            self._draw.circle(centre, radius * self._square, fill, outline, width)

    def stroke(self, stroke: Stroke) -> None:
        # Going on past the start joins the last corner of a closed shape.
        points = [self._to_pixels(*point) for point in (*stroke, stroke[1])]
        self._draw.line(points, MARKER, self._square // 14, joint="curve")

    def label(self, point: Point, text: str, ink: str | None) -> None:
        """Draws a label in ASCII, all that Pillow's font has. A dot under it is enlarged."""
        size, plain = self._square * _font_size(text), anyascii(text)[:MAX_LABEL_LENGTH]
        font, (x, y) = self._font(size), self._to_pixels(*point)
        if ink:
            self._draw.circle((x, y), 0.38 * self._square, ink)
        half_width = font.getlength(plain) / 2
        box = (x - half_width, y - 0.45 * size, x + half_width, y + 0.45 * size)
        self._draw.rectangle(box, ink or PAPER)
        self._draw.text((x, y), plain, PAPER if ink else MARKER, font, anchor="mm")

    def _to_pixels(self, x: float, y: float) -> tuple[float, float]:
        return (x + 1.5) * self._square, (y + 1.5) * self._square
