"""The set-up dots that a start and a handicap put on the board (C7)."""

from dataclasses import replace
from itertools import product
from random import Random

from kropki.colours import ByColour
from kropki.grid import Point, grid_of
from kropki.options import Options, Start
from kropki.pools import all_pools

SetUp = ByColour[tuple[Point, ...]]

_CROSS = ("BR", "RB")
_BLOCKS = {
    Start.EMPTY: ("",),
    Start.CROSS: _CROSS,
    Start.TWO_CROSSES: ("BRRB", "RBBR"),
    Start.THREE_CROSSES: (".R.", "BRB", "RBR", ".B."),
    Start.FOUR_CROSSES: _CROSS,
}

# Columns and rows of a three-by-three lattice. The centre joins them for an odd handicap.
_HANDICAP_PAIRS = ((2, 0), (0, 2), (0, 0), (2, 2), (0, 1), (2, 1), (1, 0), (1, 2))


def set_up(options: Options, random: Random) -> SetUp:
    """Returns each player's dots before the first move. `random` places four crosses."""
    rows = _BLOCKS[options.start]
    dots = [
        (letter, Point(left + x, top + y))
        for left, top in _block_corners(options, random)
        for y, row in enumerate(rows)
        for x, letter in enumerate(row)
    ]
    blue, red = ([point for letter, point in dots if letter == side] for side in "BR")
    for ideal in _handicap_points(options):
        blue.append(_nearest_free_point(ideal, blue, red, options))
    return ByColour(tuple(blue), tuple(red))


def start_of(options: Options, red_dots: tuple[Point, ...]) -> Start:
    """Infers a game's start from Red's set-up dots, to which a handicap adds none."""
    for start in Start:
        if start is not Start.FOUR_CROSSES:
            centred = replace(options, start=start, handicap=0)
            if set(set_up(centred, Random()).red) == set(red_dots):
                return start
    return Start.FOUR_CROSSES


def _block_corners(options: Options, random: Random) -> list[Point]:
    if options.start is Start.FOUR_CROSSES:
        quarters = product(_halves(options.width), _halves(options.height))
        return [Point(random.choice(columns), random.choice(rows)) for columns, rows in quarters]
    rows = _BLOCKS[options.start]
    return [Point((options.width - len(rows[0])) // 2, (options.height - len(rows)) // 2)]


def _halves(side: int) -> tuple[range, range]:
    """Returns where a cross may begin in each half of a side, clear of the edge and the middle."""
    margin = max(1, side // 6)
    near = range(margin, (side - 1) // 2 - 1)
    return near, range(side - 1 - near.stop, side - 1 - margin)


def _handicap_points(options: Options) -> list[Point]:
    pairs, odd = divmod(options.handicap, 2)
    columns, rows = _lattice(options.width), _lattice(options.height)
    places = [*_HANDICAP_PAIRS[: 2 * pairs], *[(1, 1)] * odd]
    return [Point(columns[column], rows[row]) for column, row in places]


def _lattice(side: int) -> tuple[int, int, int]:
    return side // 4, side // 2, side - 1 - side // 4


def _nearest_free_point(
    ideal: Point, blue: list[Point], red: list[Point], options: Options
) -> Point:
    """Returns the free point nearest to `ideal` at which a blue dot walls in no red one.

    A point on the edge is taken only if no other will do.
    """
    grid = grid_of(options.width, options.height)
    walls, prey = grid.set_of(blue), grid.set_of(red)

    def sort_key(point: Point) -> tuple[bool, int]:
        distance = (point.x - ideal.x) ** 2 + (point.y - ideal.y) ** 2
        return bool(grid.bit(point) & grid.edge), distance

    candidates = sorted(grid.points(grid.all & ~(walls | prey)), key=sort_key)
    return next(
        candidate
        for candidate in candidates
        if not prey & all_pools(grid, walls | grid.bit(candidate))
    )
