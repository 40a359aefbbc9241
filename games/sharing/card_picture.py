"""The picture that a messenger shows beside a link."""

from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw

from games.history import lettering
from games.history.canvas import Canvas, draw_side
from games.history.drawing_style import INKS, LINES, MARKER, PAPER, PENCIL
from kropki import Colour
from kropki.diagram import Diagram

WIDTH, HEIGHT = 1200, 630
MAX_ROWS = 3

# X crops a card to 2:1, which takes 15 pixels off its top and its foot.
_MARGIN = 30
_BOARD_BOX = (660, HEIGHT - 2 * _MARGIN)
_FOOT_HEIGHT, _GAP = 64, 22
_MARGIN_LINE = "#e7a6a4"


class Row(NamedTuple):
    name: str
    figure: str = ""
    prefix: Colour | str = ""
    """A side, which is drawn as its dot, or a place."""


class Card(NamedTuple):
    """Its texts are drawn from the top in this order, and any may be empty."""

    diagram: Diagram
    title: str = ""
    details: str = ""
    rows: tuple[Row, ...] = ()
    result: str = ""
    site: str = ""


def png(card: Card) -> bytes:
    image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    board = Canvas(card.diagram.width, card.diagram.height, _BOARD_BOX).picture(card.diagram)
    board_room = max(board.width, _BOARD_BOX[1])
    image.paste(board, (_MARGIN + (board_room - board.width) // 2, (HEIGHT - board.height) // 2))
    draw, rule = ImageDraw.Draw(image), _MARGIN + board_room + 10
    draw.line([(rule, 0), (rule, HEIGHT)], _MARGIN_LINE, 2)
    width = WIDTH - rule - 2 * _MARGIN
    room = HEIGHT - 2 * _MARGIN - _FOOT_HEIGHT
    text = _texts(card, width)
    if text.height > room:
        text = text.resize((width * room // text.height, room), Image.Resampling.LANCZOS)
    image.paste(text, (rule + _MARGIN, _MARGIN + (room - text.height) // 2))
    _draw_foot(draw, card.site, rule + _MARGIN, width)
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _texts(card: Card, width: int) -> Image.Image:
    column = _Column(width)
    column.paragraph(card.title, 46, MARKER, max_lines=3, is_bold=True)
    column.paragraph(card.details, 28, PENCIL, max_lines=6)
    column.rows(card.rows[:MAX_ROWS])
    column.paragraph(card.result, 36, MARKER, max_lines=6)
    return column.image.crop((0, 0, width, max(1, column.top - _GAP)))


def _draw_foot(draw: ImageDraw.ImageDraw, site: str, left: int, width: int) -> None:
    font, top = lettering.font(30, is_bold=True), HEIGHT - _MARGIN - _FOOT_HEIGHT + 10
    draw.line([(left, top), (left + width, top)], LINES, 2)
    name = lettering.shortened(lettering.drawable(site), font, width)
    draw.text((left, top + 32), name, INKS[Colour.BLUE], font, "lm")


class _Column:
    """Texts, each below the last."""

    _MIN_SIZE = 22

    def __init__(self, width: int) -> None:
        self.image, self.top = Image.new("RGB", (width, 2 * HEIGHT), PAPER), 0
        self._draw, self._width = ImageDraw.Draw(self.image), width

    def paragraph(
        self, text: str, size: int, ink: str, *, max_lines: int, is_bold: bool = False
    ) -> None:
        words = lettering.drawable(text).split()
        font = lettering.font(self._fitting(words, size, self._width), is_bold=is_bold)
        for line in lettering.wrapped(text, font, self._width, max_lines):
            self._draw.text((0, self.top), line, ink, font)
            self.top += round(font.size * 1.25)
        self.top += _GAP if words else 0

    def rows(self, rows: tuple[Row, ...]) -> None:
        if not rows:
            return
        figures, indent = lettering.font(42, is_bold=True), 46 if rows[0].prefix else 0
        room = self._width - indent - max(figures.getlength(row.figure) for row in rows) - 16
        names = [lettering.drawable(row.name) for row in rows]
        font = lettering.font(self._fitting(names, 42, room), is_bold=True)
        for (_, figure, prefix), name in zip(rows, names, strict=True):
            middle, ink = self.top + 30, MARKER
            if isinstance(prefix, Colour):
                draw_side(self.image, (16, middle), 14, prefix)
                ink = INKS[prefix]
            else:
                self._draw.text((16, middle), prefix, PENCIL, lettering.font(36), "mm")
            self._draw.text(
                (indent, middle), lettering.shortened(name, font, room), MARKER, font, "lm"
            )
            self._draw.text((self._width, middle), figure, ink, figures, "rm")
            self.top += 62
        self.top += _GAP

    def _fitting(self, lines: list[str], size: int, room: float) -> int:
        """The size at which the widest fits in bold, so that a long nick is not cut short."""
        widest = max(map(lettering.font(size, is_bold=True).getlength, lines), default=0)
        return size if widest <= room else max(self._MIN_SIZE, int(size * room / widest) - 1)
