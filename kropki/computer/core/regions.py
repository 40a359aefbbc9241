"""Floods: what one player's dots cut off from the edge, and whether those walls will stand.

A dot is doomed if it lies in an enemy pool, since the enemy can close that with any move.
"""

from kropki.computer.core.board import BESIDE, GROUND, NOWHERE, Board, new_stamp
from kropki.computer.core.compiling import compiled

SOUND, NESTING, LEANING, FUTILE = range(4)
"""A pool touches no doomed dot; or merely surrounds some; or needs some; or has no other wall."""


@compiled
def flood(board: Board, colour: int, seed: int) -> int:
    """The size of the player's pool that holds `seed`, or 0. Its points are left in `region`."""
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
    """A doomed dot of the player's beside `region`, if there is one."""
    for index in range(size):
        for step in BESIDE:
            wall = board.region[index] + step
            if (board.pool[wall] == 1 - colour) & (board.colour[wall] == colour):
                return int(wall)
    return NOWHERE


@compiled
def _leaks_through_doomed(board: Board, colour: int, seed: int) -> bool:
    stamp = new_stamp(board)
    board.trail[seed] = stamp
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
            if not is_wall and board.trail[neighbour] != stamp:
                board.trail[neighbour] = stamp
                board.stack[count] = neighbour
                count += 1
    return False


@compiled
def footing(board: Board, colour: int, size: int) -> int:
    """How the pool in `region` stands."""
    if doomed_wall(board, colour, size) == NOWHERE:
        return SOUND
    for index in range(size):
        for step in BESIDE:
            wall = board.region[index] + step
            if board.colour[wall] == colour and board.pool[wall] != 1 - colour:
                return LEANING if _leaks_through_doomed(board, colour, board.region[0]) else NESTING
    return FUTILE


@compiled
def count_in_region(board: Board, colour: int, size: int) -> int:
    found = 0
    for index in range(size):
        found += board.colour[board.region[index]] == colour
    return found
