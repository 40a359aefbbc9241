"""Computes a board's groups, pools and threats from scratch. `moves` updates them move by move."""

from kropki.computer.core.board import (
    AROUND,
    BESIDE,
    BLUE,
    EMPTY,
    FREE_EDGE,
    FREE_INNER,
    GROUND,
    MAX_POINTS,
    NO_STRING,
    NOBODY,
    OFF_BOARD,
    OUTSIDE,
    RED,
    Board,
    index_of,
    new_stamp,
    update_count,
)
from kropki.computer.core.chains import label_group, label_string
from kropki.computer.core.compiling import compiled
from kropki.computer.core.threats import update_threat


@compiled
def init_board(board: Board, width: int, height: int) -> None:
    """Turns a zeroed struct into an empty board of the given size."""
    board.width, board.height = width, height
    for point in range(MAX_POINTS):
        board.colour[point], board.status[point] = OFF_BOARD, OUTSIDE
        board.dot[point] = board.pool[point] = NOBODY
    for y in range(height):
        for x in range(width):
            point = board.points[y * width + x] = index_of(x, y)
            board.colour[point] = EMPTY
            board.line[point] = min(x, y, width - 1 - x, height - 1 - y)
            board.string[point] = NO_STRING if board.line[point] else GROUND
            board.status[point] = FREE_INNER if board.line[point] else FREE_EDGE


@compiled
def _flood_from_edge(board: Board, colour: int, doomed: int) -> int:
    """Marks the points outside a player's pools, and returns the stamp that it used.

    Dots whose `second_mark` is `doomed` count as no walls.
    """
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
            is_way = (board.colour[neighbour] != colour) | (board.second_mark[neighbour] == doomed)
            if is_way & (board.line[neighbour] > 0) & (board.mark[neighbour] != stamp):
                board.mark[neighbour] = stamp
                board.stack[count] = neighbour
                count += 1
    return stamp


@compiled
def _find_pools(board: Board) -> None:
    """Fills in `board.pool` by rule T6: finds the doomed dots, then the pools without them."""
    area, doomed = board.width * board.height, new_stamp(board)
    for colour in (BLUE, RED):
        outside = _flood_from_edge(board, colour, -1)
        for index in range(area):
            point = board.points[index]
            board.pool[point] = NOBODY
            if board.colour[point] == 1 - colour and board.mark[point] != outside:
                board.second_mark[point] = doomed
    for colour in (BLUE, RED):
        outside = _flood_from_edge(board, colour, doomed)
        for index in range(area):
            point = board.points[index]
            is_wall = board.colour[point] == colour and board.second_mark[point] != doomed
            if not is_wall and board.mark[point] != outside:
                board.pool[point] = colour


@compiled
def rebuild_pools(board: Board) -> None:
    """Recomputes the pools, the count and the threats."""
    _find_pools(board)
    board.free = board.pool_points = board.pool_point_lead = board.captive_lead = 0
    for index in range(board.width * board.height):
        point = board.points[index]
        update_count(board, point, 1)
        update_threat(board, BLUE, point)
        update_threat(board, RED, point)


@compiled
def rebuild_board(board: Board) -> None:
    """Computes every other field of a new board whose `colour` and `dot` are filled in."""
    for index in range(board.width * board.height):
        point = board.points[index]
        for direction in range(8):
            colour = board.colour[point + AROUND[direction]]
            board.around[point] |= (0x001, 0x100, 0, 0x101)[colour] << direction
        if board.colour[point] != EMPTY:
            if not board.group[point]:
                label_group(board, point)
            if board.status[point] == FREE_INNER or board.status[point] == FREE_EDGE:
                label_string(board, point)
    rebuild_pools(board)
