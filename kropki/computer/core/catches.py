"""Catches: the free points where one more dot would make a pool, and what each is worth."""

from kropki.computer.core.board import AROUND, EMPTY, NOWHERE, Board, steps_between
from kropki.computer.core.chains import completes_ring, gaps, is_one_of_two, snuggest_gap
from kropki.computer.core.compiling import compiled
from kropki.computer.core.regions import FUTILE, LEANING, SOUND, doomed_wall, flood, footing

NO_CATCH = 0
SMALLEST_CAPTURE = 4
"""Classes below this are empty pools, by size. The rest hold enemy dots, by worth."""
CATCH_CLASSES = 8


@compiled
def _catch_class(dots: int, room: int) -> int:
    if dots == 0:
        return (room > 0) + (room > 1) + (room > 4)
    halves = 2 * dots + room
    return SMALLEST_CAPTURE + (halves > 3) + (halves > 7) + (halves > 16)


@compiled
def _measure(board: Board, colour: int, point: int) -> int:
    dots = room = 0
    found, start = gaps(board, colour, point), board.stamp
    first = snuggest_gap(board, colour, point, found)
    board.colour[point] = colour
    for turn in range(0, 8, 2):
        bearing = first + turn & 7
        seed = point + AROUND[bearing]
        if found >> bearing & 1 and board.mark[seed] <= start:
            size = flood(board, colour, seed)
            stands = footing(board, colour, size) if size else FUTILE
            if stands == FUTILE:
                continue
            if stands == LEANING:
                board.leans_on[colour, point] = doomed_wall(board, colour, size)
            for index in range(size):
                inside = board.region[index]
                rival = board.gate[colour, inside]
                is_looser = (board.catch[colour, rival] != NO_CATCH) & (
                    board.extent[colour, rival] < size
                )
                board.gate[colour, inside] = rival if is_looser else point
                dots += board.colour[inside] == 1 - colour
                room += board.colour[inside] == EMPTY
            if stands == SOUND and is_one_of_two(found):
                break
    board.colour[point] = EMPTY
    board.extent[colour, point] = dots + room
    return _catch_class(dots, room)


@compiled
def assess(board: Board, colour: int, point: int) -> None:
    board.catch[colour, point] = NO_CATCH
    board.leans_on[colour, point] = NOWHERE
    is_open = board.colour[point] == EMPTY and board.pool[point] != colour
    if is_open and completes_ring(board, colour, point):
        board.catch[colour, point] = _measure(board, colour, point)
        if not board.is_listed[colour, point]:
            board.is_listed[colour, point] = True
            board.catches[colour, 0] += 1
            board.catches[colour, board.catches[colour, 0]] = point


@compiled
def assess_around(board: Board, colour: int, dot: int) -> None:
    narrows = 0
    for step in AROUND:
        found = gaps(board, colour, dot + step)
        is_narrow = (found & found - 1 != 0) & (board.colour[dot + step] == EMPTY)
        board.catch[colour, dot + step] *= is_narrow
        board.narrows[narrows] = dot + step
        narrows += is_narrow
    for index in range(narrows):
        assess(board, colour, board.narrows[index])


@compiled
def reassess(board: Board, colour: int, dot: int, reach: int) -> None:
    """After a change within so many steps of a dot. It also drops lapsed catches from the list."""
    kept = 0
    for index in range(1, board.catches[colour, 0] + 1):
        point = board.catches[colour, index]
        if steps_between(dot, point) <= reach + board.extent[colour, point]:
            assess(board, colour, point)
        board.is_listed[colour, point] = board.catch[colour, point] != NO_CATCH
        board.catches[colour, kept + 1] = point
        kept += board.is_listed[colour, point]
    board.catches[colour, 0] = kept


@compiled
def threat_to(board: Board, colour: int, point: int) -> int:
    """The class of an enemy catch that covers a point."""
    return int(board.catch[1 - colour, board.gate[1 - colour, point]])
