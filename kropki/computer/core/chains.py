"""Groups, which make rings, and strings, which run for the edge."""

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    EMPTY,
    GROUND,
    GROUNDED,
    NOWHERE,
    Board,
    new_stamp,
)
from kropki.computer.core.compiling import compiled


@compiled
def gaps(board: Board, colour: int, point: int) -> int:
    """A bit for the last bearing of each gap between a player's walls around a point."""
    around = board.around[point]
    walls = (around >> 8 * colour) & ~(around >> 8 - 8 * colour) & 0xFF
    twice_round = walls | walls << 8
    return int(~walls & (twice_round >> 1 | twice_round >> 2) & 0b01010101)


@compiled
def completes_ring(board: Board, colour: int, point: int) -> bool:
    """Whether two separate walls around a point are of one group."""
    found = gaps(board, colour, point)
    if found & found - 1 == 0:
        return False
    first = second = third = NOWHERE
    for bearing in range(0, 8, 2):
        if found >> bearing & 1:
            wall = point + AROUND[bearing + 1]
            if board.colour[wall] != colour:
                wall = point + AROUND[bearing + 2 & 7]
            group = board.group[wall]
            if (group == first) | (group == second) | (group == third):
                return True
            first, second, third = group, first, second
    return False


@compiled
def join_groups(board: Board, dot: int) -> int:
    """Merges a new dot and its neighbours into the largest of their groups.

    Returns how many dots were renamed, and leaves them in `queue`.
    """
    colour = board.colour[dot]
    name, size = dot, 0
    for step in AROUND:
        if board.colour[dot + step] == colour:
            group = board.group[dot + step]
            if board.group_size[group] > size:
                name, size = group, board.group_size[group]
    board.group[dot] = name
    board.queue[0] = dot
    done, count = 0, 1
    while done < count:
        for step in AROUND:
            neighbour = board.queue[done] + step
            if (board.colour[neighbour] == colour) & (board.group[neighbour] != name):
                board.group[neighbour] = name
                board.queue[count] = neighbour
                count += 1
        done += 1
    board.group_size[name] = size + count
    return count


@compiled
def name_group(board: Board, dot: int) -> None:
    """Finds a dot's group afresh, and marks it."""
    colour, stamp = board.colour[dot], new_stamp(board)
    board.mark[dot] = stamp
    board.queue[0] = dot
    done, count = 0, 1
    while done < count:
        member = board.queue[done]
        board.group[member] = dot
        for step in AROUND:
            if (board.colour[member + step] == colour) & (board.mark[member + step] != stamp):
                board.mark[member + step] = stamp
                board.queue[count] = member + step
                count += 1
        done += 1
    board.group_size[dot] = count


@compiled
def name_string(board: Board, dot: int) -> None:
    """Finds a dot's string afresh, and counts its liberties."""
    colour, stamp = board.colour[dot], new_stamp(board)
    board.mark[dot] = stamp
    board.queue[0] = dot
    name = GROUND if board.line[dot] == 0 else dot
    done, count, liberties = 0, 1, 0
    while done < count:
        for step in BESIDE:
            neighbour = board.queue[done] + step
            if board.mark[neighbour] != stamp:
                board.mark[neighbour] = stamp
                liberties += board.colour[neighbour] == EMPTY
                if board.colour[neighbour] == colour:
                    if board.string[neighbour] == GROUND:
                        name = GROUND
                    else:
                        board.queue[count] = neighbour
                        count += 1
        done += 1
    board.liberties[name] = liberties
    status = 8 * colour + (GROUNDED if name == GROUND else max(1, min(liberties, 4)))
    following = NOWHERE
    for index in range(count - 1, -1, -1):
        member = board.queue[index]
        board.string[member], board.status[member] = name, status
        board.next_in_string[member], following = following, member


@compiled
def take_liberty(board: Board, dot: int) -> None:
    """Each enemy string beside a new dot loses one liberty."""
    enemy = 1 - board.colour[dot]
    first = second = third = GROUND
    for step in BESIDE:
        string = board.string[dot + step] * (board.colour[dot + step] == enemy)
        if (string != first) & (string != second) & (string != third) & (string != GROUND):
            first, second, third = string, first, second
            board.liberties[string] -= 1
            member = string if 0 < board.liberties[string] < 4 else NOWHERE
            while member != NOWHERE:
                board.status[member] -= 1
                member = board.next_in_string[member]
