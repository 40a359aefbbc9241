"""The set-up dots that a start and a handicap put on the board (C7)."""

from itertools import product
from random import Random

from kropki.colours import ByColour
from kropki.grid import Point, grid_of
from kropki.options import Options, Start
from kropki.pools import all_pools

SetUp = ByColour[tuple[Point, ...]]

# Columns and rows of a three-by-three lattice. The centre joins them for an odd handicap.
_HANDICAP_PAIRS = ((2, 0), (0, 2), (0, 0), (2, 2), (0, 1), (2, 1), (1, 0), (1, 2))


def set_up(options: Options, random: Random) -> SetUp:
    """Returns each player's dots before the first move. `random` places four crosses."""
    blue: list[Point] = []
    red: list[Point] = []
    for x, y in _cross_corners(options, random):
        blue += [Point(x, y), Point(x + 1, y + 1)]
        red += [Point(x + 1, y), Point(x, y + 1)]
    for ideal in _handicap_points(options):
        blue.append(_nearest_free_point(ideal, blue, red, options))
    return ByColour(tuple(blue), tuple(red))


def _cross_corners(options: Options, random: Random) -> list[Point]:
    if options.start is Start.CROSS:
        return [Point(options.width // 2 - 1, options.height // 2 - 1)]
    if options.start is Start.FOUR_CROSSES:
        quarters = product(_halves(options.width), _halves(options.height))
        return [Point(random.choice(columns), random.choice(rows)) for columns, rows in quarters]
    return []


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
