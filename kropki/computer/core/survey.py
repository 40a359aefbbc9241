"""Working a board out from its colours alone, where `moves` updates it."""

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    BEYOND,
    BLUE,
    EMPTY,
    GROUND,
    INNER,
    NO_STRING,
    NOBODY,
    OFF,
    OUTER,
    POINTS,
    RED,
    Board,
    index_of,
    new_stamp,
    tally,
)
from kropki.computer.core.catches import assess
from kropki.computer.core.chains import name_group, name_string
from kropki.computer.core.compiling import compiled


@compiled
def lay_out(board: Board, width: int, height: int) -> None:
    """Makes a zeroed board an empty one."""
    board.width, board.height = width, height
    for point in range(POINTS):
        board.colour[point], board.status[point] = OFF, BEYOND
        board.dot[point] = board.pool[point] = NOBODY
    for y in range(height):
        for x in range(width):
            point = board.points[y * width + x] = index_of(x, y)
            board.colour[point] = EMPTY
            board.line[point] = min(x, y, width - 1 - x, height - 1 - y)
            board.string[point] = NO_STRING if board.line[point] else GROUND
            board.status[point] = INNER if board.line[point] else OUTER


@compiled
def _flood_from_edge(board: Board, colour: int, doomed: int) -> int:
    """Marks what lies outside a player's pools. Dots whose `trail` is `doomed` are no walls."""
    stamp, count = new_stamp(board), 0
    for index in range(board.width * board.height):
        point = board.points[index]
        if board.line[point] == 0 and board.colour[point] != colour:
            board.mark[point] = stamp
            board.stack[count] = point
            count += 1
    while count:
        count -= 1
        point = board.stack[count]
        for step in BESIDE:
            neighbour = point + step
            is_way = (board.colour[neighbour] != colour) | (board.trail[neighbour] == doomed)
            if is_way & (board.line[neighbour] > 0) & (board.mark[neighbour] != stamp):
                board.mark[neighbour] = stamp
                board.stack[count] = neighbour
                count += 1
    return stamp


@compiled
def _find_pools(board: Board) -> None:
    """The two findings of rule T6."""
    area, doomed = board.width * board.height, new_stamp(board)
    for colour in (BLUE, RED):
        outside = _flood_from_edge(board, colour, -1)
        for index in range(area):
            point = board.points[index]
            board.pool[point] = NOBODY
            if board.colour[point] == 1 - colour and board.mark[point] != outside:
                board.trail[point] = doomed
    for colour in (BLUE, RED):
        outside = _flood_from_edge(board, colour, doomed)
        for index in range(area):
            point = board.points[index]
            is_wall = board.colour[point] == colour and board.trail[point] != doomed
            if not is_wall and board.mark[point] != outside:
                board.pool[point] = colour


@compiled
def survey_pools(board: Board) -> None:
    """Finds the pools, the count and the catches."""
    _find_pools(board)
    board.free = board.room = board.room_lead = board.captive_lead = board.unplayed_count = 0
    for index in range(board.width * board.height):
        point = board.points[index]
        tally(board, point, 1)
        assess(board, BLUE, point)
        assess(board, RED, point)
        if board.colour[point] == EMPTY and board.pool[point] == NOBODY and board.line[point]:
            board.unplayed[board.unplayed_count] = point
            board.unplayed_count += 1


@compiled
def survey(board: Board) -> None:
    """Finds everything, once `colour` and `dot` are filled in."""
    for index in range(board.width * board.height):
        point = board.points[index]
        for bearing in range(8):
            colour = board.colour[point + AROUND[bearing]]
            board.around[point] |= (0x001, 0x100, 0, 0x101)[colour] << bearing
        if board.colour[point] != EMPTY:
            if not board.group[point]:
                name_group(board, point)
            if board.status[point] == INNER or board.status[point] == OUTER:
                name_string(board, point)
    survey_pools(board)
