"""A line of play as a GIF."""

from collections.abc import Iterator
from io import BytesIO
from math import ceil
from typing import NamedTuple, Self

from PIL import Image, ImageColor, ImageDraw

from games.history import lettering
from games.history.canvas import Canvas, draw_side
from games.history.drawing_style import INKS, LINES, MARKER, PAPER, PENCIL
from kropki import Colour, Options, Score
from kropki.colours import ByColour
from kropki.diagram import Diagram
from kropki.starts import SetUp
from kropki.tree import ROOT, Step, Tree

MAX_FRAMES = 150
"""Pillow holds them all in memory, at a byte a pixel."""
_MAX_SIDE_PIXELS, _CAPTION_PIXELS = 600, 40
_FRAME_MS, _LAST_FRAME_MS = 400, 4000
_SHADES = 8


class Animation(NamedTuple):
    options: Options
    set_up: SetUp
    steps: tuple[Step, ...]
    """The root, and then each step that follows from the one before."""
    names: ByColour[str]

    @classmethod
    def leading_to(cls, tree: Tree, index: int, names: ByColour[str]) -> Self:
        """No move leads to the root, which therefore stands for the whole main line."""
        path = [tree.main_line()[-1] if index == ROOT else index]
        while path[-1] != ROOT:
            path.append(tree.steps[path[-1]].parent)
        steps = tuple(tree.steps[at]._replace(comment="") for at in reversed(path))
        return cls(tree.options, tree.set_up, steps, names)


def gif(animation: Animation) -> bytes:
    """A line with more steps than there are frames has several steps in each."""
    stride = ceil((len(animation.steps) - 1) / (MAX_FRAMES - 1)) or 1
    shown = sorted({*range(0, len(animation.steps), stride), len(animation.steps) - 1})
    frames, file = _frames(animation, set(shown)), BytesIO()
    durations = [_FRAME_MS] * (len(shown) - 1) + [_LAST_FRAME_MS]
    next(frames).save(
        file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0, optimize=True
    )
    return file.getvalue()


def _frames(animation: Animation, shown: set[int]) -> Iterator[Image.Image]:
    options, set_up, steps, names = animation
    canvas = Canvas(options.width, options.height, (_MAX_SIDE_PIXELS, _MAX_SIDE_PIXELS))
    caption, palette = _Caption(canvas.size, names), _palette()
    position = Tree(options, set_up, [steps[ROOT]]).opening
    for index, step in enumerate(steps):
        position = position.after(step.change) if step.change else position
        if index in shown:
            board = canvas.picture(Diagram.of(position, step.turn, step.marks))
            yield caption.above(board, step.score).quantize(
                palette=palette, dither=Image.Dither.NONE
            )


class _Caption:
    """The names and the score."""

    _MIN_WIDTH = 360

    def __init__(self, board_size: tuple[int, int], names: ByColour[str]) -> None:
        width = max(board_size[0], self._MIN_WIDTH)
        self._sheet = Image.new("RGB", (width, board_size[1] + _CAPTION_PIXELS), PAPER)
        self._font, self._y = lettering.font(18, is_bold=True), _CAPTION_PIXELS * 3 // 5
        draw, room = ImageDraw.Draw(self._sheet), width / 2 - 85
        for side, edge, inwards, anchor in (Colour.BLUE, 0, 1, "lm"), (Colour.RED, width, -1, "rm"):
            name = lettering.shortened(lettering.drawable(names.of(side)), self._font, room)
            draw_side(self._sheet, (edge + 20 * inwards, self._y), 7, side)
            draw.text((edge + 34 * inwards, self._y), name, MARKER, self._font, anchor)

    def above(self, board: Image.Image, score: Score) -> Image.Image:
        frame, middle = self._sheet.copy(), self._sheet.width / 2
        frame.paste(board, ((frame.width - board.width) // 2, _CAPTION_PIXELS))
        draw = ImageDraw.Draw(frame)
        draw.text((middle - 7, self._y), str(score.blue), INKS[Colour.BLUE], self._font, "rm")
        draw.text((middle, self._y), ":", PENCIL, self._font, "mm")
        draw.text((middle + 7, self._y), str(score.red), INKS[Colour.RED], self._font, "lm")
        return frame


def _palette() -> Image.Image:
    """One for all frames, so that a pixel which stays the same is not stored again."""
    blue, red = INKS.values()
    blends = [(PAPER, ink) for ink in (blue, red, MARKER, LINES)] + [(LINES, blue), (LINES, red)]
    colours = dict.fromkeys(
        _blend(ground, ink, shade / _SHADES)
        for ground, ink in blends
        for shade in range(_SHADES + 1)
    )
    palette = Image.new("P", (1, 1))
    palette.putpalette([part for colour in colours for part in colour])
    return palette


def _blend(ground: str, ink: str, share: float) -> tuple[int, ...]:
    parts = zip(ImageColor.getrgb(ground), ImageColor.getrgb(ink), strict=True)
    return tuple(round(under + (over - under) * share) for under, over in parts)
