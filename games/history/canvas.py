"""Draws positions with Pillow."""

from PIL import Image, ImageDraw

from games.history import drawing_style, lettering
from games.history.drawing_style import INKS, LINES, MARKER, PAPER, PENCIL, Stroke
from kropki import Colour, Point
from kropki.diagram import Diagram
from kropki.marks import MAX_LABEL_LENGTH
from kropki.notation import read_points

# Pillow draws with hard edges, so the picture is drawn large and then shrunk.
_OVERSAMPLING = 2
_MIN_SQUARE_FOR_EVERY_NUMBER = 20


class Canvas:
    """Draws positions of one board. It adds to the last one where it can, as in most of a game."""

    def __init__(self, width: int, height: int, max_size: tuple[int, int]) -> None:
        pixels = min(max_size[0] // (width + 2), max_size[1] // (height + 2))
        self.size = (width + 2) * pixels, (height + 2) * pixels
        self._square = pixels * _OVERSAMPLING
        size = self.size[0] * _OVERSAMPLING, self.size[1] * _OVERSAMPLING
        self._paper = self._position = Image.new("RGB", size, PAPER)
        self._rings: object = None
        self._dots: set[tuple[Colour, Point]] = set()
        _Pen(self._paper, self._square).grid(
            width, height, numbers_apart=1 if pixels >= _MIN_SQUARE_FOR_EVERY_NUMBER else 5
        )

    def picture(self, diagram: Diagram) -> Image.Image:
        self._update_position(diagram)
        image = self._position.copy()
        pen = _Pen(image, self._square)
        for point in read_points(diagram.last_move):
            pen.halo(point)
        for stroke in drawing_style.strokes(diagram):
            pen.stroke(stroke)
        for point, text, ink in drawing_style.labels(diagram):
            pen.label(point, text, ink)
        return image.reduce(_OVERSAMPLING)

    def _update_position(self, diagram: Diagram) -> None:
        dots = {(side, dot) for side in Colour for dot in read_points(diagram.dots.of(side))}
        if diagram.rings != self._rings or not dots >= self._dots:
            self._position, self._dots = self._paper.copy(), set()
            for colour in Colour:
                for ring in diagram.rings.of(colour):
                    _Pen(self._position, self._square).realm(ring, INKS[colour])
        pen = _Pen(self._position, self._square)
        for colour, point in dots - self._dots:
            pen.dot(point, colour)
        self._rings, self._dots = diagram.rings, dots


class _Pen:
    """Its methods measure in squares of the board, not in pixels."""

    def __init__(self, image: Image.Image, square: int) -> None:
        self._draw = ImageDraw.Draw(image, "RGBA")
        self._square = square

    def grid(self, width: int, height: int, numbers_apart: int) -> None:
        for x in range(width):
            self._draw.line([self._pixels(x, 0), self._pixels(x, height - 1)], LINES, _OVERSAMPLING)
        for y in range(height):
            self._draw.line([self._pixels(0, y), self._pixels(width - 1, y)], LINES, _OVERSAMPLING)
        font = lettering.font(self._square * (0.42 if numbers_apart == 1 else 0.7))
        for number in range(numbers_apart, width + 1, numbers_apart):
            self._draw.text(self._pixels(number - 1, -0.8), str(number), PENCIL, font, anchor="mm")
        for number in range(numbers_apart, height + 1, numbers_apart):
            self._draw.text(self._pixels(-0.8, number - 1), str(number), PENCIL, font, anchor="mm")

    def realm(self, ring: str, ink: str) -> None:
        corners = [self._pixels(*dot) for dot in read_points(ring)]
        self._draw.polygon(corners, f"{ink}38")
        self._draw.line(corners, ink, self._square // 10)

    def dot(self, point: Point, colour: Colour) -> None:
        _draw_dot(self._draw, self._pixels(*point), 0.27 * self._square, colour)

    def halo(self, point: Point) -> None:
        width = max(_OVERSAMPLING, self._square // 16)
        self._draw.circle(self._pixels(*point), 0.45 * self._square, None, PENCIL, width)

    def stroke(self, stroke: Stroke) -> None:
        points = [self._pixels(*point) for point in stroke]
        # Going on past the start joins the last corner of a closed shape.
        if len(points) > 3:
            points.append(points[1])
        self._draw.line(points, MARKER, max(_OVERSAMPLING, self._square // 14), joint="curve")

    def label(self, point: Point, text: str, ink: str | None) -> None:
        """A dot under it is enlarged."""
        size = self._square * drawing_style.label_size(text)
        font, (x, y) = lettering.font(size), self._pixels(*point)
        line = lettering.drawable(text)[:MAX_LABEL_LENGTH]
        if ink:
            self._draw.circle((x, y), 0.38 * self._square, ink)
        half_width = font.getlength(line) / 2
        box = (x - half_width, y - 0.45 * size, x + half_width, y + 0.45 * size)
        self._draw.rectangle(box, ink or PAPER)
        self._draw.text((x, y), line, PAPER if ink else MARKER, font, anchor="mm")

    def _pixels(self, x: float, y: float) -> tuple[float, float]:
        return (x + 1.5) * self._square, (y + 1.5) * self._square


def draw_side(image: Image.Image, centre: tuple[int, int], radius: int, side: Colour) -> None:
    """Draws the dot that stands before a player's name."""
    scale = 2 * _OVERSAMPLING
    middle = scale * (radius + 1)
    dot = Image.new("RGB", (2 * middle, 2 * middle), PAPER)
    _draw_dot(ImageDraw.Draw(dot), (middle, middle), scale * radius, side)
    image.paste(dot.reduce(scale), (centre[0] - radius - 1, centre[1] - radius - 1))


def _draw_dot(
    draw: ImageDraw.ImageDraw, centre: tuple[float, float], radius: float, side: Colour
) -> None:
    draw.circle(centre, radius, INKS[side])
    if side is Colour.RED:
        draw.circle(centre, radius / 3, PAPER)
