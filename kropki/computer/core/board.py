"""The search's board: flat arrays that a move changes in place.

A point is an index. The inside of a realm is painted in its owner's colour, which is all that it
means to later rings. The board keeps the count (T6) up to date, so any position has a score.
"""

from typing import Annotated

import numpy as np

from kropki.computer.core.compiling import compiled
from kropki.computer.core.structs import Array, Struct, copy_struct

BLUE, RED, EMPTY, OFF = range(4)
NOBODY = EMPTY
NOWHERE = 0

# One stride for all boards makes every offset a constant. The margin holds the network's window.
MARGIN = 3
STRIDE = 56
POINTS = STRIDE * (53 + 2 * MARGIN)

AROUND = (-STRIDE, 1 - STRIDE, 1, STRIDE + 1, STRIDE, STRIDE - 1, -1, -STRIDE - 1)
"""Clockwise from north."""
BESIDE = AROUND[::2]

GROUND = 0
"""The string of every dot that rows and columns join to the edge, and of the edge itself."""
NO_STRING = 1

GROUNDED = 5
"""The strength of a string that cannot be captured. Any other's is its liberties, from 1 to 4."""
INNER, OUTER, BEYOND = 0, 8, 15
"""The status of a free point off the edge, of one on it, and of what lies off the board."""

Bytes = Annotated[Array, np.int8, POINTS]
Shorts = Annotated[Array, np.int16, POINTS]
BytesByColour = Annotated[Array, np.int8, 2, POINTS]
ShortsByColour = Annotated[Array, np.int16, 2, POINTS]


class Board(Struct):
    width: int
    height: int
    instant_win: int
    to_move: int
    last: int
    before_last: int
    turn: int

    free: int
    captive_lead: int
    """Blue's lead in dots, in realms and pools alike."""
    room_lead: int
    """The free points in Blue's pools less those in Red's."""
    room: int
    """The free points in anybody's pools."""

    points: Shorts
    """The first `width * height` items list the board."""
    line: Bytes
    """The distance from the edge."""
    colour: Bytes
    dot: Bytes
    """The dot that was placed here, live or dead."""
    placed_at: Shorts
    pool: Bytes
    around: Annotated[Array, np.uint16, POINTS]
    """A bit for each neighbour: Blue's in the low byte, Red's in the high, both if off board."""

    group: Shorts
    """Dots that neighbour each other, diagonals too, share the name of one of them."""
    group_size: Shorts
    string: Shorts
    """As `group`, but by rows and columns only. A string is captured whole or not at all."""
    liberties: Shorts
    """The free points beside each string."""
    next_in_string: Shorts
    status: Bytes
    """For a dot, its string's strength, plus 8 if it is Red's."""

    catch: BytesByColour
    """The class of what a dot here would wall off: see `catches`."""
    leans_on: ShortsByColour
    """A point of an enemy pool that the catch's ring would run through."""
    extent: ShortsByColour
    """How many points the catch covers."""
    gate: ShortsByColour
    """The tightest catch that was seen to cover this point. It may have lapsed."""
    catches: ShortsByColour
    """Lists the catches, and some that have lapsed. Item 0 is the length."""
    is_listed: BytesByColour

    unplayed: Shorts
    """Lists the neutral points off the edge, and some that no longer are."""
    unplayed_count: int
    closed: Shorts
    """Lists a captive of each realm that the search has closed."""
    closed_count: int

    stamp: int
    mark: Annotated[Array, np.int32, POINTS]
    """A flood marks points with a new stamp, so nothing needs clearing."""
    region: Shorts
    queue: Shorts
    narrows: Shorts
    trail: Annotated[Array, np.int32, POINTS]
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
    board.stamp += 1
    return board.stamp


@compiled
def holder(board: Board, point: int) -> int:
    """The player for whom a point would count."""
    return int(board.colour[point] if board.pool[point] == NOBODY else board.pool[point])


@compiled
def tally(board: Board, point: int, times: int) -> None:
    """Adds a point to the count, or with -1 takes it out."""
    owner = holder(board, point)
    signed = times if owner == BLUE else -times
    if board.colour[point] == EMPTY:
        board.free += times
        if owner != NOBODY:
            board.room += times
            board.room_lead += signed
    elif board.dot[point] == 1 - owner:
        board.captive_lead += signed


@compiled
def paint(board: Board, point: int, colour: int) -> None:
    """Gives a point to a player, as a dot or as the inside of a realm."""
    tally(board, point, -1)
    board.colour[point] = colour
    tally(board, point, 1)
    for bearing in range(8):
        neighbour = point - AROUND[bearing]
        others = board.around[neighbour] & ~(0x101 << bearing)
        board.around[neighbour] = others | 1 << bearing + 8 * colour


@compiled
def counted_lead(board: Board) -> int:
    """Blue's lead by rule T6."""
    first_to_run_out = board.to_move ^ (board.free - board.room) & 1
    return board.captive_lead + (board.room_lead + (first_to_run_out == RED) >> 1)


@compiled
def is_won_instantly(board: Board) -> bool:
    return 0 < board.instant_win <= abs(board.captive_lead)


@compiled
def final_lead(board: Board) -> int:
    """Blue's, if the game ended here."""
    return board.captive_lead if is_won_instantly(board) else counted_lead(board)
