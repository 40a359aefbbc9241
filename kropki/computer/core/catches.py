"""Catches: the free points where one more dot would make a pool, and what each is worth."""

from kropki.computer.core.board import AROUND, EMPTY, NOWHERE, Board
from kropki.computer.core.chains import completes_ring, gaps
from kropki.computer.core.compiling import compiled
from kropki.computer.core.regions import FUTILE, LEANING, doomed_wall, flood, footing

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
    board.colour[point] = colour
    for bearing in range(0, 8, 2):
        seed = point + AROUND[bearing]
        if found >> bearing & 1 and board.mark[seed] <= start:
            size = flood(board, colour, seed)
            stands = footing(board, colour, size)
            if stands == FUTILE:
                continue
            if stands == LEANING:
                board.leans_on[colour, point] = doomed_wall(board, colour, size)
            for index in range(size):
                inside = board.region[index]
                board.gate[colour, inside] = point
                dots += board.colour[inside] == 1 - colour
                room += board.colour[inside] == EMPTY
    board.colour[point] = EMPTY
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
    for step in AROUND:
        found = gaps(board, colour, dot + step)
        if (found & found - 1 != 0) & (board.colour[dot + step] == EMPTY):
            assess(board, colour, dot + step)
        else:
            board.catch[colour, dot + step] = NO_CATCH


@compiled
def reassess_all(board: Board, colour: int) -> None:
    kept = 0
    for index in range(1, board.catches[colour, 0] + 1):
        point = board.catches[colour, index]
        assess(board, colour, point)
        if board.catch[colour, point] == NO_CATCH:
            board.is_listed[colour, point] = False
        else:
            kept += 1
            board.catches[colour, kept] = point
    board.catches[colour, 0] = kept


@compiled
def threat_to(board: Board, colour: int, point: int) -> int:
    """The class of an enemy catch that covers a point."""
    return int(board.catch[1 - colour, board.gate[1 - colour, point]])
