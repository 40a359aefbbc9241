"""Threats: the free points where one more dot would make a pool, and what each is worth."""

from kropki.computer.core.board import AROUND, EMPTY, NO_POINT, Board, steps_between
from kropki.computer.core.chains import at_most_two_gaps, completes_ring, gaps, most_enclosed_gap
from kropki.computer.core.compiling import compiled
from kropki.computer.core.regions import (
    ALL_DOOMED,
    NEEDS_DOOMED,
    SAFE,
    doomed_wall,
    flood,
    wall_safety,
)

NO_THREAT = 0
MIN_CAPTURE_CLASS = 4
"""Threat classes below this make empty pools, by size. The rest hold enemy dots, by value."""


@compiled
def _threat_class(dots: int, free: int) -> int:
    """Returns the class of a threat to wall off so many enemy dots and free points."""
    if dots == 0:
        return (free > 0) + (free > 1) + (free > 4)
    halves = 2 * dots + free
    return MIN_CAPTURE_CLASS + (halves > 3) + (halves > 7) + (halves > 16)


@compiled
def _measure_threat(board: Board, colour: int, point: int) -> int:
    """Returns the class of the threat at a point, and records the area that it covers."""
    dots = free = 0
    found, start = gaps(board, colour, point), board.stamp
    first = most_enclosed_gap(board, colour, point, found)
    board.colour[point] = colour
    for turn in range(0, 8, 2):
        direction = first + turn & 7
        seed = point + AROUND[direction]
        if found >> direction & 1 and board.mark[seed] <= start:
            size = flood(board, colour, seed)
            safety = wall_safety(board, colour, size) if size else ALL_DOOMED
            if safety == ALL_DOOMED:
                continue
            if safety == NEEDS_DOOMED:
                board.threat_depends_on[colour, point] = doomed_wall(board, colour, size)
            for index in range(size):
                inside = board.region[index]
                other = board.covering_threat[colour, inside]
                is_looser = (board.threat[colour, other] != NO_THREAT) & (
                    board.threat_area[colour, other] < size
                )
                board.covering_threat[colour, inside] = other if is_looser else point
                dots += board.colour[inside] == 1 - colour
                free += board.colour[inside] == EMPTY
            if safety == SAFE and at_most_two_gaps(found):
                break
    board.colour[point] = EMPTY
    board.threat_area[colour, point] = dots + free
    return _threat_class(dots, free)


@compiled
def update_threat(board: Board, colour: int, point: int) -> None:
    """Recomputes a player's threat at one point."""
    board.threat[colour, point] = NO_THREAT
    board.threat_depends_on[colour, point] = NO_POINT
    is_open = board.colour[point] == EMPTY and board.pool[point] != colour
    if is_open and completes_ring(board, colour, point):
        board.threat[colour, point] = _measure_threat(board, colour, point)
        if not board.is_listed[colour, point]:
            board.is_listed[colour, point] = True
            board.threat_list[colour, 0] += 1
            board.threat_list[colour, board.threat_list[colour, 0]] = point


@compiled
def update_threats_around(board: Board, colour: int, dot: int) -> None:
    """Recomputes a player's threats at the eight neighbours of a dot."""
    count = 0
    for step in AROUND:
        found = gaps(board, colour, dot + step)
        is_cut_point = (found & found - 1 != 0) & (board.colour[dot + step] == EMPTY)
        board.threat[colour, dot + step] *= is_cut_point
        board.cut_points[count] = dot + step
        count += is_cut_point
    for index in range(count):
        update_threat(board, colour, board.cut_points[index])


@compiled
def refresh_threats(board: Board, colour: int, dot: int, radius: int) -> None:
    """Recomputes the threats that a change within `radius` steps of a dot could affect.

    It also drops stale threats from the list.
    """
    kept = 0
    for index in range(1, board.threat_list[colour, 0] + 1):
        point = board.threat_list[colour, index]
        if steps_between(dot, point) <= radius + board.threat_area[colour, point]:
            update_threat(board, colour, point)
        board.is_listed[colour, point] = board.threat[colour, point] != NO_THREAT
        board.threat_list[colour, kept + 1] = point
        kept += board.is_listed[colour, point]
    board.threat_list[colour, 0] = kept


@compiled
def threat_to(board: Board, colour: int, point: int) -> int:
    """Returns the class of the enemy threat that covers a player's point, or `NO_THREAT`."""
    return int(board.threat[1 - colour, board.covering_threat[1 - colour, point]])
