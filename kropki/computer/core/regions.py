"""Floods: what one player's dots cut off from the edge, and whether those walls will stand.

A dot is doomed if it lies in an enemy pool, since the enemy can close that with any move.
"""

from kropki.computer.core.board import BESIDE, GROUND, NO_POINT, Board, new_stamp
from kropki.computer.core.compiling import compiled

SAFE, SURROUNDS_DOOMED, NEEDS_DOOMED, ALL_DOOMED = range(4)
"""A pool's wall has no doomed dot; or it only surrounds some; or needs some; or has no others."""


@compiled
def flood(board: Board, colour: int, seed: int) -> int:
    """Returns the size of the player's pool that holds `seed`, or 0 if there is none.

    The pool's points are left in `board.region`.
    """
    if board.string[seed] == GROUND:
        return 0
    stamp = new_stamp(board)
    board.mark[seed] = stamp
    # Depth first, which finds the edge soonest. The stack grows down from the end of `region`.
    bottom = top = len(board.region) - 1
    board.region[top] = seed
    size = 0
    while top <= bottom:
        point = board.region[top]
        top += 1
        board.region[size] = point
        size += 1
        is_out = False
        for step in BESIDE:
            beside = point + step
            is_way = (board.colour[beside] != colour) & (board.mark[beside] != stamp)
            is_out |= is_way & (board.string[beside] == GROUND)
            board.mark[beside] = stamp
            board.region[top - 1] = beside
            top -= is_way
        if is_out:
            return 0
    return size


@compiled
def doomed_wall(board: Board, colour: int, size: int) -> int:
    """Returns a doomed dot in the wall of the pool in `board.region`, or `NO_POINT`."""
    for index in range(size):
        for step in BESIDE:
            wall = board.region[index] + step
            if (board.pool[wall] == 1 - colour) & (board.colour[wall] == colour):
                return int(wall)
    return NO_POINT


@compiled
def _leaks_through_doomed(board: Board, colour: int, seed: int) -> bool:
    """Whether `seed` reaches the edge once the player's doomed dots count as no walls."""
    stamp = new_stamp(board)
    board.second_mark[seed] = stamp
    board.stack[0] = seed
    count = 1
    while count:
        count -= 1
        point = board.stack[count]
        if board.line[point] == 0:
            return True
        for step in BESIDE:
            neighbour = point + step
            is_wall = board.colour[neighbour] == colour and board.pool[neighbour] != 1 - colour
            if not is_wall and board.second_mark[neighbour] != stamp:
                board.second_mark[neighbour] = stamp
                board.stack[count] = neighbour
                count += 1
    return False


@compiled
def wall_safety(board: Board, colour: int, size: int) -> int:
    """Classifies the wall of the pool in `board.region`, as `SAFE` or one of the other three."""
    if doomed_wall(board, colour, size) == NO_POINT:
        return SAFE
    for index in range(size):
        for step in BESIDE:
            wall = board.region[index] + step
            if board.colour[wall] == colour and board.pool[wall] != 1 - colour:
                return (
                    NEEDS_DOOMED
                    if _leaks_through_doomed(board, colour, board.region[0])
                    else SURROUNDS_DOOMED
                )
    return ALL_DOOMED


@compiled
def count_in_region(board: Board, colour: int, size: int) -> int:
    """Returns how many points of `board.region` have a colour, which may be `EMPTY`."""
    found = 0
    for index in range(size):
        found += board.colour[board.region[index]] == colour
    return found
