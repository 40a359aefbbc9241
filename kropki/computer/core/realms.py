"""Closing a pool with its minimal ring (C3, C5)."""

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    MAX_POINTS,
    NO_POINT,
    STRIDE,
    Board,
    new_stamp,
    set_colour,
)
from kropki.computer.core.chains import label_group, label_string, relabel_group
from kropki.computer.core.compiling import compiled


@compiled
def _trace_ring(board: Board, colour: int, start: int) -> int:
    """Marks the minimal ring of the pool whose first point is `start`, as `kropki.rings` finds it.

    Returns the stamp that the ring's dots have in `board.second_mark`.
    """
    stamp = new_stamp(board)
    here, facing, length = start, 0, 0
    while True:
        dot = here + BESIDE[facing]
        if board.second_mark[dot] == stamp:
            while board.stack[length - 1] != dot:
                length -= 1
                board.second_mark[board.stack[length]] = 0
        else:
            board.second_mark[dot] = stamp
            board.stack[length] = dot
            length += 1
        ahead = here + BESIDE[facing + 1 & 3]
        if board.colour[ahead] == colour:
            facing = facing + 1 & 3
        elif board.colour[ahead + BESIDE[facing]] != colour:
            here, facing = ahead + BESIDE[facing], facing - 1 & 3
        else:
            here = ahead
        if here == start and facing == 0:
            return stamp


@compiled
def _fill_ring(board: Board, stamp: int, start: int) -> int:
    """Lists all that is inside the stamped ring in `board.region`, and returns its size."""
    board.second_mark[start] = stamp
    board.region[0] = start
    done, size = 0, 1
    while done < size:
        for step in BESIDE:
            neighbour = board.region[done] + step
            if board.second_mark[neighbour] != stamp:
                board.second_mark[neighbour] = stamp
                board.region[size] = neighbour
                size += 1
        done += 1
    return size


@compiled
def close_region(board: Board, colour: int, size: int) -> bool:
    """Closes the pool in `board.region` if it holds an enemy dot, and returns whether it did.

    The caller must refresh the threats.
    """
    first = captive = MAX_POINTS
    for index in range(size):
        point = board.region[index]
        first = min(first, point)
        # The first in reading order is on a ring, if the enemy has a realm here, and so is live.
        if board.colour[point] == 1 - colour:
            captive = min(captive, point)
    if captive == MAX_POINTS:
        return False
    board.closed[board.closed_count] = captive
    board.closed_count += 1

    stamp = _trace_ring(board, colour, first)
    size = _fill_ring(board, stamp, first)
    label = board.group[first - STRIDE]
    crossings = 0
    for index in range(size):
        point = board.region[index]
        if board.colour[point] == 1 - colour:
            for direction in range(1, 8, 2):
                corner = point + AROUND[direction]
                board.stack[crossings] = corner
                crossings += (board.colour[corner] == 1 - colour) & (
                    board.second_mark[corner] != stamp
                )
        set_colour(board, point, colour)
        board.group[point] = NO_POINT
    label_string(board, first)
    relabel_group(board, first, label)
    # The captives may have held an enemy group together, or have given it its label.
    start = board.stamp
    for index in range(crossings):
        outside = board.stack[index]
        is_intact = crossings == 1 and board.colour[board.group[outside]] == 1 - colour
        if not is_intact and board.mark[outside] <= start:
            label_group(board, outside)
    return True
