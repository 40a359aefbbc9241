"""Groups (dots joined in eight directions, as in a ring) and strings (joined in four, as in Go)."""

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    EMPTY,
    GROUND,
    GROUNDED,
    NO_POINT,
    Board,
    new_stamp,
)
from kropki.computer.core.compiling import compiled

_TEMPORARY_LABEL = 1


@compiled
def walls_around(board: Board, colour: int, point: int) -> int:
    """Returns a bit mask of the directions in which a point has a player's dot next to it."""
    around = board.around[point]
    return int((around >> 8 * colour) & ~(around >> 8 - 8 * colour) & 0xFF)


@compiled
def gaps_between(walls: int) -> int:
    """Returns a bit mask with the last direction of each gap in a mask from `walls_around`."""
    twice_round = walls | walls << 8
    return ~walls & (twice_round >> 1 | twice_round >> 2) & 0b01010101


@compiled
def gaps(board: Board, colour: int, point: int) -> int:
    return gaps_between(walls_around(board, colour, point))


@compiled
def group_after_gap(board: Board, colour: int, point: int, direction: int) -> int:
    """Returns the group of the wall that follows a gap, clockwise round a point."""
    wall = point + AROUND[direction + 1]
    if board.colour[wall] != colour:
        wall = point + AROUND[direction + 2 & 7]
    return int(board.group[wall])


@compiled
def most_enclosed_gap(board: Board, colour: int, point: int, found: int) -> int:
    """Returns the direction of the gap in the mask `found` that has the most walls beside it.

    That gap is the likeliest to lie inside a new pool.
    """
    best = 0
    for direction in range(0, 8, 2):
        walls = 1
        for step in BESIDE:
            walls += board.colour[point + AROUND[direction] + step] == colour
        best = max(best, (found >> direction & 1) * (walls << 3 | direction))
    return best & 7


@compiled
def at_most_two_gaps(found: int) -> bool:
    """Whether a mask from `gaps` has at most two bits.

    Outside a pool one gap leads to the edge, so at most one of two can be a new pool.
    """
    others = found & found - 1
    return others & others - 1 == 0


@compiled
def completes_ring(board: Board, colour: int, point: int) -> bool:
    """Whether a dot at a point would join two separate walls of one of the player's groups."""
    found = gaps(board, colour, point)
    if found & found - 1 == 0:
        return False
    first = second = third = NO_POINT
    for direction in range(0, 8, 2):
        if found >> direction & 1:
            group = group_after_gap(board, colour, point, direction)
            if (group == first) | (group == second) | (group == third):
                return True
            first, second, third = group, first, second
    return False


@compiled
def relabel_group(board: Board, dot: int, label: int) -> int:
    """Gives `label` to a dot and to the connected dots that lack it.

    Returns their number, and leaves them in `board.queue`.
    """
    colour = board.colour[dot]
    board.group[dot] = label
    board.queue[0] = dot
    done, count = 0, 1
    while done < count:
        member = board.queue[done]
        for step in AROUND:
            group = board.group[member + step]
            is_new = (board.colour[member + step] == colour) & (group != label)
            board.group[member + step] = group + is_new * (label - group)
            board.queue[count] = member + step
            count += is_new
        done += 1
    board.group_size[label] += count
    return count


@compiled
def join_groups(board: Board, dot: int) -> int:
    """Merges a new dot and its neighbours' groups into the largest of them.

    Returns the number of relabelled dots, and leaves them in `board.queue`.
    """
    colour = board.colour[dot]
    board.group[dot] = NO_POINT
    largest = dot
    for step in AROUND:
        group = board.group[dot + step] * (board.colour[dot + step] == colour)
        largest = max(largest, board.group_size[group] << 16 | group)
    return relabel_group(board, dot, largest & 0xFFFF)


@compiled
def label_group(board: Board, dot: int) -> None:
    """Labels a dot's whole group from scratch, and marks its dots with a new stamp."""
    count = relabel_group(board, dot, _TEMPORARY_LABEL)
    stamp = new_stamp(board)
    for index in range(count):
        board.group[board.queue[index]], board.mark[board.queue[index]] = dot, stamp
    board.group_size[dot] = count


@compiled
def label_string(board: Board, dot: int) -> None:
    """Labels a dot's whole string from scratch, and sets its liberties and status."""
    colour, stamp = board.colour[dot], new_stamp(board)
    board.mark[dot] = stamp
    board.queue[0] = dot
    is_grounded = board.line[dot] == 0
    done, count, liberties = 0, 1, 0
    while done < count:
        member = board.queue[done]
        for step in BESIDE:
            beside = member + step
            is_new, is_own = board.mark[beside] != stamp, board.colour[beside] == colour
            is_ground = board.string[beside] == GROUND
            board.mark[beside] = stamp
            liberties += is_new & (board.colour[beside] == EMPTY)
            is_grounded |= is_own & is_ground
            board.queue[count] = beside
            count += is_new & is_own & (not is_ground)
        done += 1
    label = GROUND if is_grounded else dot
    board.liberties[label] = liberties
    status = 8 * colour + (GROUNDED if label == GROUND else max(1, min(liberties, 4)))
    following = NO_POINT
    for index in range(count - 1, -1, -1):
        member = board.queue[index]
        board.string[member], board.status[member] = label, status
        board.next_in_string[member], following = following, member


@compiled
def take_liberty(board: Board, dot: int) -> None:
    """Takes one liberty from each enemy string beside a new dot."""
    enemy = 1 - board.colour[dot]
    first = second = third = GROUND
    for step in BESIDE:
        string = board.string[dot + step] * (board.colour[dot + step] == enemy)
        if (string != first) & (string != second) & (string != third) & (string != GROUND):
            first, second, third = string, first, second
            board.liberties[string] -= 1
            member = string if 0 < board.liberties[string] < 4 else NO_POINT
            while member != NO_POINT:
                board.status[member] -= 1
                member = board.next_in_string[member]
