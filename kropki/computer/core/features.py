"""The network's input: 32 planes that describe each point, from the side of the player to move.

A point's planes are packed into one 64-bit code, which is also how training keeps them.
"""

import math
from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    BESIDE,
    EMPTY,
    GROUND,
    MAX_POINTS,
    NO_POINT,
    NOBODY,
    OLD_STANDARD,
    TERRITORY,
    Board,
    new_stamp,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.ladders import CHASE_FAILS, CHASE_WINS, ESCAPE_FAILS, ESCAPES, read_ladder
from kropki.computer.core.structs import Array, Struct
from kropki.computer.core.threats import MIN_CAPTURE_CLASS, NO_THREAT, threat_to

FLAG_PLANES, BYTE_PLANES = 28, 4
"""The low bits of a code are planes of 0 or 1. Each of its high bytes is a plane from 0 to 1."""
NUM_PLANES = FLAG_PLANES + BYTE_PLANES
OWN_PLANE, ENEMY_PLANE, LAST_PLANE, BEFORE_LAST_PLANE = 3, 4, 23, 24

_UNREACHABLE = 127
_NEARNESS = np.array([round(255 * math.exp(-dots / 4)) for dots in range(_UNREACHABLE + 1)])
_LOG_SIZE = np.array([min(255, round(56 * math.log(1 + size))) for size in range(MAX_POINTS)])


class NetworkInput(Struct):
    points: Annotated[Array, np.int16, MAX_POINTS]
    """The board's points in the order that the network sees them, which may be turned."""
    codes: Annotated[Array, np.int64, MAX_POINTS]
    planes: Annotated[Array, np.float32, NUM_PLANES * MAX_POINTS]
    dots_to_edge: Annotated[Array, np.int8, 2, MAX_POINTS]
    """How many dots each player needs to join a point to the edge by rows and columns."""
    string_size: Annotated[Array, np.int16, MAX_POINTS]
    touches_edge: Annotated[Array, np.int8, MAX_POINTS]
    """By a group's label."""


@compiled
def _measure_way_to_edge(net_input: NetworkInput, board: Board, colour: int) -> None:
    """Fills in `dots_to_edge` by a breadth-first search in which own dots cost nothing."""
    stamp, count, later = new_stamp(board), 0, 0
    for index in range(board.width * board.height):
        point = board.points[index]
        net_input.dots_to_edge[colour, point] = _UNREACHABLE
        if board.line[point] == 0:
            board.mark[point] = stamp
            board.stack[count], board.queue[later] = point, point
            count += board.colour[point] == colour
            later += board.colour[point] == EMPTY
    dots = 0
    while count or later:
        while count:
            count -= 1
            point = board.stack[count]
            net_input.dots_to_edge[colour, point] = min(dots, _UNREACHABLE)
            for step in BESIDE:
                beside = point + step
                is_new = board.mark[beside] != stamp
                board.mark[beside] = stamp
                board.stack[count], board.queue[later] = beside, beside
                count += is_new & (board.colour[beside] == colour)
                later += is_new & (board.colour[beside] == EMPTY)
        for index in range(later):
            board.stack[index] = board.queue[index]
        dots, count, later = dots + 1, later, 0


@compiled
def _measure_chains(net_input: NetworkInput, board: Board) -> None:
    area = board.width * board.height
    for index in range(area):
        net_input.string_size[board.points[index]] = net_input.touches_edge[board.points[index]] = 0
    for index in range(area):
        point = board.points[index]
        if board.colour[point] != EMPTY:
            net_input.string_size[board.string[point]] += board.string[point] != GROUND
            net_input.touches_edge[board.group[point]] |= board.string[point] == GROUND


@compiled
def _dot_code(net_input: NetworkInput, board: Board, point: int) -> int:
    """Returns the planes that only a dot or the inside of a realm has."""
    colour, strength = board.colour[point], board.status[point] & 7
    is_own, is_captive = colour == board.to_move, board.dot[point] == 1 - colour
    code = 1 << (OWN_PLANE if is_own else ENEMY_PLANE) | is_captive << (5 if is_own else 6)
    code |= (board.dot[point] == NOBODY) << 7 | (board.string[point] == GROUND) << 10
    code |= (strength <= 3) << 10 + strength
    code |= net_input.touches_edge[board.group[point]] << 27
    code |= _LOG_SIZE[net_input.string_size[board.string[point]]] << 48
    return int(code | _LOG_SIZE[min(board.group_size[board.group[point]], 99)] << 56)


@compiled
def _free_point_code(board: Board, scratch: Board, point: int) -> int:
    """Returns the planes that say what a dot on a free point would do."""
    code = 0
    for side in range(2):
        threat = board.threat[board.to_move ^ side, point]
        code |= (threat != NO_THREAT) << (14 if threat >= MIN_CAPTURE_CLASS else 16) + side
        code |= (threat == MIN_CAPTURE_CLASS - 1 or threat >= MIN_CAPTURE_CLASS + 2) << 18
    ladder = read_ladder(board, scratch, point)
    code |= (ladder in (ESCAPES, CHASE_WINS)) << 21
    return code | (ladder in (ESCAPE_FAILS, CHASE_FAILS)) << 22


@compiled
def encode(net_input: NetworkInput, board: Board, scratch: Board) -> None:
    """Fills in `codes`, in the order of `net_input.points`."""
    mover, enemy = board.to_move, 1 - board.to_move
    _measure_way_to_edge(net_input, board, mover)
    _measure_way_to_edge(net_input, board, enemy)
    _measure_chains(net_input, board)
    everywhere = 1 | (board.variant == TERRITORY) << 25 | (board.variant == OLD_STANDARD) << 26
    for index in range(board.width * board.height):
        point = net_input.points[index]
        colour = board.colour[point]
        if colour == EMPTY:
            code = _free_point_code(board, scratch, point)
        else:
            code = _dot_code(net_input, board, point)
        code |= (board.line[point] == 0) << 1 | (board.line[point] == 1) << 2
        code |= (board.pool[point] == mover) << 8 | (board.pool[point] == enemy) << 9
        code |= (colour != enemy and threat_to(board, mover, point) != NO_THREAT) << 19
        code |= (colour != mover and threat_to(board, enemy, point) != NO_THREAT) << 20
        code |= (point == board.last != NO_POINT) << LAST_PLANE
        code |= (point == board.before_last != NO_POINT) << BEFORE_LAST_PLANE
        code |= _NEARNESS[net_input.dots_to_edge[mover, point]] << 32
        code |= _NEARNESS[net_input.dots_to_edge[enemy, point]] << 40
        net_input.codes[index] = code | everywhere


@compiled
def unpack_planes(net_input: NetworkInput, area: int) -> None:
    """Fills in `planes` from `codes`."""
    for plane in range(FLAG_PLANES):
        for index in range(area):
            net_input.planes[plane * area + index] = np.int32(net_input.codes[index] >> plane & 1)
    for plane in range(BYTE_PLANES):
        for index in range(area):
            byte = np.int32(net_input.codes[index] >> 32 + 8 * plane & 0xFF)
            net_input.planes[(FLAG_PLANES + plane) * area + index] = byte * np.float32(1 / 255)
