"""Playing a dot, and deciding what to close with it.

On territory rules, closing costs no move but wastes the pool's free points, which count half a dot
each. So a pool is closed only when it has none, or when the enemy could break it with the next dot.
"""

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    BLUE,
    EMPTY,
    MAX_POINTS,
    NO_POINT,
    NOBODY,
    RED,
    TERRITORY,
    Board,
    set_colour,
    update_count,
)
from kropki.computer.core.chains import (
    at_most_two_gaps,
    completes_ring,
    gaps,
    join_groups,
    label_string,
    most_enclosed_gap,
    take_liberty,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.realms import close_region
from kropki.computer.core.rebuild import rebuild_pools
from kropki.computer.core.regions import (
    ALL_DOOMED,
    NEEDS_DOOMED,
    SAFE,
    count_in_region,
    flood,
    wall_safety,
)
from kropki.computer.core.threats import NO_THREAT, refresh_threats, update_threats_around


@compiled
def _mark_new_pools(board: Board, colour: int, dot: int) -> int:
    """Records the pools that a new dot has made, and closes those that cannot wait.

    Returns the distance from the dot within which threats may have changed.
    """
    found, needs_rebuild, radius = gaps(board, colour, dot), False, 0
    first = most_enclosed_gap(board, colour, dot, found)
    for turn in range(0, 8, 2):
        direction = first + turn & 7
        seed = dot + AROUND[direction]
        if not found >> direction & 1 or board.colour[seed] == colour:
            continue
        size = flood(board, colour, seed)
        if not size:
            continue
        safety, radius = wall_safety(board, colour, size), max(radius, size + 2)
        if safety == SAFE:
            for index in range(size):
                point = board.region[index]
                update_count(board, point, -1)
                board.pool[point] = colour
                update_count(board, point, 1)
        elif safety != ALL_DOOMED:
            needs_rebuild = True
        if safety == NEEDS_DOOMED or (safety == SAFE and not count_in_region(board, EMPTY, size)):
            close_region(board, colour, size)
        if safety == SAFE and at_most_two_gaps(found):
            break
    if needs_rebuild:
        rebuild_pools(board)
    return radius


@compiled
def _close_endangered(board: Board, colour: int) -> None:
    """Closes each of a player's pools whose captives the enemy's next dot could use in a ring."""
    enemy, index = 1 - colour, 1
    while index <= board.threat_list[enemy, 0]:
        point = board.threat_list[enemy, index]
        inside = board.threat_depends_on[enemy, point]
        index += 1
        is_danger = inside != NO_POINT and board.threat[enemy, point] != NO_THREAT
        if is_danger and close_region(board, colour, flood(board, colour, inside)):
            refresh_threats(board, BLUE, inside, MAX_POINTS)
            refresh_threats(board, RED, inside, MAX_POINTS)
            index = 1


@compiled
def _close_automatically(board: Board, colour: int, dot: int) -> None:
    """Closes the mover's pools beside a new dot (S1), or else the enemy's pool round it (S2)."""
    before = board.closed_count
    for step in BESIDE:
        if board.colour[dot + step] != colour and board.line[dot + step]:
            close_region(board, colour, flood(board, colour, dot + step))
    if board.closed_count == before:
        close_region(board, 1 - colour, flood(board, 1 - colour, dot))
    rebuild_pools(board)


@compiled
def play(board: Board, dot: int) -> None:
    """Places a dot for the player to move, closes what cannot wait, and passes the turn."""
    colour = board.to_move
    is_ring = board.pool[dot] != colour and completes_ring(board, colour, dot)
    board.turn += 1
    board.dot[dot] = colour
    set_colour(board, dot, colour)
    board.threat[BLUE, dot] = board.threat[RED, dot] = NO_THREAT
    take_liberty(board, dot)
    label_string(board, dot)
    for index in range(join_groups(board, dot)):
        update_threats_around(board, colour, board.queue[index])
    if board.variant != TERRITORY and (is_ring or board.pool[dot] != NOBODY):
        _close_automatically(board, colour, dot)
    else:
        radius = _mark_new_pools(board, colour, dot) if is_ring else 0
        for side in (BLUE, RED):
            if is_ring or board.covering_threat[side, dot] != NO_POINT:
                refresh_threats(board, side, dot, radius)
    if board.variant == TERRITORY:
        _close_endangered(board, colour)
    board.to_move, board.last, board.before_last = 1 - colour, dot, board.last


@compiled
def close_remaining_pools(board: Board, colour: int, include_full: bool) -> None:
    """Closes the pools that `play` misses: those whose walls the enemy has cut off.

    With `include_full`, it also closes those with no free point left. Unlike the count, a full
    board gives nothing for a dot that was left unclosed (T5).
    """
    before = board.closed_count
    for index in range(board.width * board.height):
        point = board.points[index]
        if board.colour[point] != 1 - colour or board.string[point] != point:
            continue
        size = flood(board, colour, point)
        is_contested = board.pool[point] != colour
        if is_contested or (include_full and not count_in_region(board, EMPTY, size)):
            close_region(board, colour, size)
    if board.closed_count > before:
        rebuild_pools(board)
