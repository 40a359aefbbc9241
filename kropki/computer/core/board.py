"""The search's board: flat arrays that a move changes in place.

A point is an index. The inside of a realm is painted in its owner's colour, which is all that it
means to later rings. The board keeps the count (T6) up to date, so any position has a score.
"""

from typing import Annotated

import numpy as np

from kropki.computer.core.compiling import compiled
from kropki.computer.core.structs import Array, Struct, copy_struct

BLUE, RED, EMPTY, OFF_BOARD = range(4)
NOBODY = EMPTY
NO_POINT = 0
TERRITORY, NO_TERRITORY, OLD_STANDARD = range(3)

# One stride for all boards makes every offset a constant. The margin spares tests for the edge.
MARGIN = 3
STRIDE = 56
MAX_POINTS = STRIDE * (53 + 2 * MARGIN)
"""The length of an array with an item for each point of the largest board and its margin."""

AROUND = (-STRIDE, 1 - STRIDE, 1, STRIDE + 1, STRIDE, STRIDE - 1, -1, -STRIDE - 1)
"""The offsets of the eight neighbours, clockwise from north. A direction is an index into this."""
BESIDE = AROUND[::2]
"""The offsets of the four neighbours by row and column."""

GROUND = 0
"""The label of the edge, and of every string that rows and columns join to it."""
NO_STRING = 1

GROUNDED = 5
"""The strength of a string that cannot be captured. Any other's is its liberties, from 1 to 4."""
FREE_INNER, FREE_EDGE, OUTSIDE = 0, 8, 15
"""The status of a free point off the edge, of one on it, and of what lies off the board."""

Bytes = Annotated[Array, np.int8, MAX_POINTS]
Shorts = Annotated[Array, np.int16, MAX_POINTS]
BytesByColour = Annotated[Array, np.int8, 2, MAX_POINTS]
ShortsByColour = Annotated[Array, np.int16, 2, MAX_POINTS]


class Board(Struct):
    width: int
    height: int
    variant: int
    instant_win: int
    to_move: int
    last: int
    before_last: int
    turn: int

    free: int
    captive_lead: int
    """Blue's lead in dots, in realms and pools alike."""
    pool_point_lead: int
    """The free points in Blue's pools less those in Red's."""
    pool_points: int
    """The number of free points in either player's pools."""

    points: Shorts
    """The first `width * height` items list the board."""
    line: Bytes
    """Each point's distance from the edge."""
    colour: Bytes
    """The owner of the live dot or the realm at each point, or `EMPTY`, or `OFF_BOARD`."""
    dot: Bytes
    """The colour of the dot that was placed at each point, live or dead."""
    pool: Bytes
    """The owner of the pool that each point lies in, or `NOBODY`."""
    around: Annotated[Array, np.uint16, MAX_POINTS]
    """A bit for each neighbour: Blue's in the low byte, Red's in the high, both if off board."""

    group: Shorts
    """Dots that neighbour each other, diagonals too, share a label: the index of one of them."""
    group_size: Shorts
    string: Shorts
    """As `group`, but by rows and columns only. A string is captured whole or not at all."""
    liberties: Shorts
    """The number of free points beside each string, by its label."""
    next_in_string: Shorts
    status: Bytes
    """For a dot, its string's strength, plus 8 if it is Red's."""

    threat: BytesByColour
    """The class of what a dot here would wall off: see `threats`."""
    threat_depends_on: ShortsByColour
    """A point of an enemy pool that the threat's ring would run through."""
    threat_area: ShortsByColour
    """How many points the threat would wall off."""
    covering_threat: ShortsByColour
    """The smallest threat that was seen to cover this point. It may be stale."""
    threat_list: ShortsByColour
    """The points with a threat, and some stale ones. Item 0 is the length."""
    is_listed: BytesByColour

    closed: Shorts
    """Lists a captive of each realm that the search has closed."""
    closed_count: int

    stamp: int
    mark: Annotated[Array, np.int32, MAX_POINTS]
    """A flood marks points with a new stamp, so nothing needs clearing."""
    region: Shorts
    """The points that the last flood found."""
    queue: Shorts
    cut_points: Shorts
    second_mark: Annotated[Array, np.int32, MAX_POINTS]
    """With `stack`, for a walk that must leave `mark` and `queue` alone."""
    stack: Shorts


@compiled
def index_of(x: int, y: int) -> int:
    return (y + MARGIN) * STRIDE + x + MARGIN


@compiled
def steps_between(one: int, other: int) -> int:
    return abs(one % STRIDE - other % STRIDE) + abs(one // STRIDE - other // STRIDE)


@compiled
def copy_board(target: Board, source: Board) -> None:
    copy_struct(target, source, (source.height + 2 * MARGIN + 1) * STRIDE)


@compiled
def new_stamp(board: Board) -> int:
    """Returns a value that no point is marked with yet."""
    board.stamp += 1
    return board.stamp


@compiled
def owner_of(board: Board, point: int) -> int:
    """Returns the player whose pool, realm or dot holds a point, or `NOBODY`."""
    return int(board.colour[point] if board.pool[point] == NOBODY else board.pool[point])


@compiled
def update_count(board: Board, point: int, times: int) -> None:
    """Adds a point to the board's running totals, or removes it if `times` is -1."""
    owner = owner_of(board, point)
    signed = times if owner == BLUE else -times
    if board.colour[point] == EMPTY:
        board.free += times
        if owner != NOBODY:
            board.pool_points += times
            board.pool_point_lead += signed
    elif board.dot[point] == 1 - owner:
        board.captive_lead += signed


@compiled
def set_colour(board: Board, point: int, colour: int) -> None:
    """Gives a point to a player, as a dot or as the inside of a realm."""
    update_count(board, point, -1)
    board.colour[point] = colour
    update_count(board, point, 1)
    for direction in range(8):
        neighbour = point - AROUND[direction]
        others = board.around[neighbour] & ~(0x101 << direction)
        board.around[neighbour] = others | 1 << direction + 8 * colour


@compiled
def counted_lead(board: Board) -> int:
    """Returns Blue's lead if the game were counted now (T6)."""
    first_to_run_out = board.to_move ^ (board.free - board.pool_points) & 1
    return board.captive_lead + (board.pool_point_lead + (first_to_run_out == RED) >> 1)


@compiled
def is_won_instantly(board: Board) -> bool:
    return 0 < board.instant_win <= abs(board.captive_lead)


@compiled
def final_lead(board: Board) -> int:
    """Returns Blue's lead if the game ended here. Only territory rules count the pools."""
    is_counted = board.variant == TERRITORY and not is_won_instantly(board)
    return counted_lead(board) if is_counted else board.captive_lead
