"""Finds a game's dots on another board: turned, mirrored, shifted or with the colours swapped."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from kropki.board import Board
from kropki.grid import Grid, bits

_STRIDE = 104
"""Twice the longest side, so that no shift carries a dot into another row."""
_SYMMETRIES = [
    steps
    for across, down in product((1, -1), (_STRIDE, -_STRIDE))
    for steps in ((across, down), (down, across))
]


class Dot(NamedTuple):
    x: int
    y: int
    side: int
    """0 for Blue and 1 for Red."""


class Placement(NamedTuple):
    """One way to lay a game's dots on another board, whose points are numbered row by row."""

    origin: int
    column_step: int
    row_step: int
    swaps_colours: bool

    def place_of(self, x: int, y: int) -> int:
        return self.origin + x * self.column_step + y * self.row_step

    def is_unshifted(self, source: Grid, target: Grid) -> bool:
        """Whether it maps the corners of the source board onto those of the target."""
        corners = {self.place_of(x, y) for x, y in _corners(source)}
        return corners == {IDENTITY.place_of(x, y) for x, y in _corners(target)}


IDENTITY = Placement(0, 1, _STRIDE, swaps_colours=False)


class Layout(NamedTuple):
    """Each side's dots as bits, numbered alike for boards of every size."""

    blue: int
    red: int

    @classmethod
    def of(cls, board: Board) -> "Layout":
        grid = board.grid
        row = (1 << grid.width) - 1
        return cls(
            *(
                sum((dots >> y * grid.stride & row) << y * _STRIDE for y in range(grid.height))
                for dots in board.dots
            )
        )

    @property
    def size(self) -> int:
        return self.blue.bit_count() + self.red.bit_count()


def dots_of(board: Board) -> list[Dot]:
    sides = enumerate(board.dots)
    return [Dot(*point, side) for side, dots in sides for point in board.grid.points(dots)]


def matches(dots: Sequence[Dot], layouts: Sequence[Layout], tolerance: int) -> Iterator[Placement]:
    """The placements after which the dots differ from one of the layouts by at most `tolerance`.

    A dot that only one of the two has is one difference. There must be more dots than `tolerance`.
    """
    blue = red = 0
    for layout in layouts:
        blue, red = blue | layout.blue, red | layout.red
    union = Layout(blue, red)
    for placement in _placements(dots, union, tolerance):
        matched = _matching_dots(dots, placement, union, tolerance)
        if matched is None:
            continue
        for layout in layouts:
            shared = (matched.blue & layout.blue).bit_count() + (
                matched.red & layout.red
            ).bit_count()
            if len(dots) + layout.size - 2 * shared <= tolerance:
                yield placement
                break


def _corners(grid: Grid) -> Iterator[tuple[int, int]]:
    return product((0, grid.width - 1), (0, grid.height - 1))


def _placements(dots: Sequence[Dot], layout: Layout, tolerance: int) -> Iterator[Placement]:
    """Yields candidates that include every placement with at most `tolerance` dots unmatched.

    Of `tolerance + 1` groups of dots, one must then match whole. Each dot of a group tests all
    shifts in one operation, and a few dots usually rule them all out.
    """
    for group in range(tolerance + 1):
        first, *others = dots[group :: tolerance + 1]
        for (column_step, row_step), swaps in product(_SYMMETRIES, (False, True)):
            anchor = first.x * column_step + first.y * row_step
            places = layout[first.side ^ swaps]
            for x, y, side in others:
                offset = x * column_step + y * row_step - anchor
                wanted = layout[side ^ swaps]
                places &= wanted >> offset if offset > 0 else wanted << -offset
                if not places:
                    break
            for place in bits(places):
                yield Placement(place.bit_length() - 1 - anchor, column_step, row_step, swaps)


def _matching_dots(
    dots: Sequence[Dot], placement: Placement, layout: Layout, tolerance: int
) -> Layout | None:
    """Returns the placed dots that the layout has too, or None if over `tolerance` miss."""
    matched, misses_left = [0, 0], tolerance
    for x, y, side in dots:
        place, colour = placement.place_of(x, y), side ^ placement.swaps_colours
        if place >= 0 and layout[colour] >> place & 1:
            matched[colour] |= 1 << place
        elif (misses_left := misses_left - 1) < 0:
            return None
    return Layout(*matched)
