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

_UNNAMED = 1


@compiled
def gaps(board: Board, colour: int, point: int) -> int:
    """A bit for the last bearing of each gap between a player's walls around a point."""
    around = board.around[point]
    walls = (around >> 8 * colour) & ~(around >> 8 - 8 * colour) & 0xFF
    twice_round = walls | walls << 8
    return int(~walls & (twice_round >> 1 | twice_round >> 2) & 0b01010101)


@compiled
def snuggest_gap(board: Board, colour: int, point: int, found: int) -> int:
    """The bearing of the gap with the most walls beside it, which is the likeliest to be inside."""
    best = 0
    for bearing in range(0, 8, 2):
        walls = 1
        for step in BESIDE:
            walls += board.colour[point + AROUND[bearing] + step] == colour
        best = max(best, (found >> bearing & 1) * (walls << 3 | bearing))
    return best & 7


@compiled
def is_one_of_two(found: int) -> bool:
    """Whether there are just two gaps. A point in no pool has one that leads to the edge."""
    others = found & found - 1
    return others & others - 1 == 0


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
def rename_group(board: Board, dot: int, name: int) -> int:
    """Spreads a name from a dot as far as it is new. Counts those dots, which fill `queue`."""
    colour = board.colour[dot]
    board.group[dot] = name
    board.queue[0] = dot
    done, count = 0, 1
    while done < count:
        member = board.queue[done]
        for step in AROUND:
            group = board.group[member + step]
            is_new = (board.colour[member + step] == colour) & (group != name)
            board.group[member + step] = group + is_new * (name - group)
            board.queue[count] = member + step
            count += is_new
        done += 1
    board.group_size[name] += count
    return count


@compiled
def join_groups(board: Board, dot: int) -> int:
    """Merges a new dot and its neighbours into the largest of their groups, as `rename_group`."""
    colour = board.colour[dot]
    board.group[dot] = NOWHERE
    largest = dot
    for step in AROUND:
        group = board.group[dot + step] * (board.colour[dot + step] == colour)
        largest = max(largest, board.group_size[group] << 16 | group)
    return rename_group(board, dot, largest & 0xFFFF)


@compiled
def name_group(board: Board, dot: int) -> None:
    """Finds a dot's group afresh, and marks it."""
    count = rename_group(board, dot, _UNNAMED)
    stamp = new_stamp(board)
    for index in range(count):
        board.group[board.queue[index]], board.mark[board.queue[index]] = dot, stamp
    board.group_size[dot] = count


@compiled
def name_string(board: Board, dot: int) -> None:
    """Finds a dot's string afresh, and counts its liberties."""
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
    name = GROUND if is_grounded else dot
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
