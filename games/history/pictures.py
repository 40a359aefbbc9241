"""A position as SVG or PNG."""

from io import BytesIO

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from PIL import Image, ImageDraw, ImageFont

from kropki import Colour
from kropki.diagram import Diagram
from kropki.notation import read_points
from kropki.sentences import printable

PAPER, LINES, PENCIL = "#fffefa", "#c5d5e6", "#5c6270"
INKS = {Colour.BLUE: "#1f48b8", Colour.RED: "#c42323"}

_LONGEST_SIDE = 1000
# Pillow draws with hard edges, so the picture is drawn large and then shrunk.
_OVERSAMPLING = 2


def svg(diagram: Diagram, title: str = "") -> SafeString:
    """With a title it is a file of its own, and without one a thumbnail for a page."""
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
        "colours": {"paper": PAPER, "lines": LINES, "pencil": PENCIL},
    }
    return render_to_string("games/picture.svg", context)


def _outline(ring: str) -> str:
    return "M" + " ".join(f"{x},{y}" for x, y in read_points(ring)) + "z"


def png(diagram: Diagram) -> bytes:
    square = _OVERSAMPLING * (_LONGEST_SIDE // (max(diagram.width, diagram.height) + 2))
    size = (diagram.width + 2) * square, (diagram.height + 2) * square
    image = Image.new("RGB", size, PAPER)
    pen = _Pen(image, square)
    pen.rule(diagram.width, diagram.height)
    for colour in Colour:
        for ring in diagram.rings.of(colour):
            pen.realm(ring, INKS[colour])
    for colour in Colour:
        pen.discs(diagram.dots.of(colour), 0.27, fill=INKS[colour])
    pen.discs(diagram.dots.red, 0.09, fill=PAPER)
    pen.discs(diagram.last_move, 0.45, outline=PENCIL)
    file = BytesIO()
    image.reduce(_OVERSAMPLING).save(file, "PNG")
    return file.getvalue()


class _Pen:
    """Takes lengths in squares."""

    def __init__(self, image: Image.Image, square: int) -> None:
        self._draw = ImageDraw.Draw(image, "RGBA")
        self._square = square

    def rule(self, width: int, height: int) -> None:
        font = ImageFont.load_default(self._square * 0.42)
        for x in range(width):
            self._draw.line([self._at(x, 0), self._at(x, height - 1)], LINES, _OVERSAMPLING)
            self._draw.text(self._at(x, -0.8), str(x + 1), PENCIL, font, anchor="mm")
        for y in range(height):
            self._draw.line([self._at(0, y), self._at(width - 1, y)], LINES, _OVERSAMPLING)
            self._draw.text(self._at(-0.8, y), str(y + 1), PENCIL, font, anchor="mm")

    def realm(self, ring: str, ink: str) -> None:
        corners = [self._at(*dot) for dot in read_points(ring)]
        self._draw.polygon(corners, f"{ink}38")
        self._draw.line(corners, ink, self._square // 10)

    def discs(
        self, points: str, radius: float, fill: str | None = None, outline: str | None = None
    ) -> None:
        for point in read_points(points):
            centre, width = self._at(*point), self._square // 16
            self._draw.circle(centre, radius * self._square, fill, outline, width)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return (x + 1.5) * self._square, (y + 1.5) * self._square
