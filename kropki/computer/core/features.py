"""The network's input: 40 planes that describe each point, from the side of the player to move.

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
    NOBODY,
    OLD_STANDARD,
    TERRITORY,
    Board,
    new_stamp,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.ladders import CHASE_FAILS, CHASE_WINS, ESCAPE_FAILS, ESCAPES, read_ladder
from kropki.computer.core.nets import Nets, find_nets
from kropki.computer.core.structs import Array, Struct
from kropki.computer.core.threats import MIN_CAPTURE_CLASS, threat_to

FLAG_PLANES, NIBBLE_PLANES = 32, 8
"""A code's low bits are planes of 0 or 1. Each four of its high bits are a plane from 0 to 1."""
NUM_PLANES = FLAG_PLANES + NIBBLE_PLANES

# The bit of each plane. Where a name has "own", the enemy's plane comes next.
ON_BOARD, EDGE, SECOND_LINE = 0, 1, 2
OWN_DOT, OWN_CAPTIVE, NO_DOT_IN_REALM, OWN_POOL = 3, 5, 7, 8
IS_GROUNDED, ONE_LIBERTY = 10, 11
"""Two and three liberties follow."""
OWN_CAPTURE, OWN_POOL_THREAT, LARGE_THREAT, OWN_IN_DANGER = 14, 16, 18, 19
LADDER_WORKS, LADDER_FAILS, LAST_DOT, DOT_BEFORE_LAST = 21, 22, 23, 24
ON_TERRITORY, ON_OLD_STANDARD, GROUP_AT_EDGE, OWN_NET_INSIDE, OWN_DOUBLE_THREAT = 25, 26, 27, 28, 30
OWN_NEARNESS_TO_EDGE, STRING_SIZE, GROUP_SIZE, OWN_THREAT_SIZE, OWN_NET_SIZE = 32, 40, 44, 48, 56

_UNREACHABLE = 127
_NEARNESS = np.array([round(15 * math.exp(-dots / 4)) for dots in range(_UNREACHABLE + 1)])
_LOG_SIZE = np.array([min(15, round(3.3 * math.log(1 + size))) for size in range(MAX_POINTS)])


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
    colour, liberties = board.colour[point], board.status[point] & 7
    side = colour ^ board.to_move
    code = 1 << OWN_DOT + side | (board.dot[point] == 1 - colour) << OWN_CAPTIVE + side
    code |= (board.dot[point] == NOBODY) << NO_DOT_IN_REALM
    code |= (board.string[point] == GROUND) << IS_GROUNDED
    code |= (liberties <= 3) << ONE_LIBERTY + liberties - 1
    code |= net_input.touches_edge[board.group[point]] << GROUP_AT_EDGE
    code |= _LOG_SIZE[net_input.string_size[board.string[point]]] << STRING_SIZE
    return int(code | _LOG_SIZE[min(board.group_size[board.group[point]], 99)] << GROUP_SIZE)


@compiled
def _free_point_code(nets: Nets, board: Board, scratch: Board, point: int) -> int:
    """Returns the planes that say what a dot on a free point would do."""
    code = 0
    for side in range(2):
        colour = board.to_move ^ side
        threat = board.threat[colour, point]
        is_large = threat == MIN_CAPTURE_CLASS - 1 or threat >= MIN_CAPTURE_CLASS + 2
        size = _LOG_SIZE[board.threat_area[colour, point] * (threat > 0)]
        code |= (threat >= MIN_CAPTURE_CLASS) << OWN_CAPTURE + side
        code |= ((threat > 0) & (threat < MIN_CAPTURE_CLASS)) << OWN_POOL_THREAT + side
        code |= is_large << LARGE_THREAT | size << OWN_THREAT_SIZE + 4 * side
        code |= (nets.partners[colour, point] > 1) << OWN_DOUBLE_THREAT + side
        code |= _LOG_SIZE[nets.size[colour, point]] << OWN_NET_SIZE + 4 * side
    ladder = read_ladder(board, scratch, point)
    code |= (ladder in (ESCAPES, CHASE_WINS)) << LADDER_WORKS
    return code | (ladder in (ESCAPE_FAILS, CHASE_FAILS)) << LADDER_FAILS


@compiled
def encode(net_input: NetworkInput, nets: Nets, board: Board, scratch: Board) -> None:
    """Fills in `codes`, in the order of `net_input.points`."""
    for colour in range(2):
        _measure_way_to_edge(net_input, board, colour)
        find_nets(nets, board, colour)
    _measure_chains(net_input, board)
    everywhere = 1 << ON_BOARD | (board.variant == TERRITORY) << ON_TERRITORY
    everywhere |= (board.variant == OLD_STANDARD) << ON_OLD_STANDARD
    for index in range(board.width * board.height):
        point = net_input.points[index]
        if board.colour[point] == EMPTY:
            code = _free_point_code(nets, board, scratch, point)
        else:
            code = _dot_code(net_input, board, point)
        code |= (board.line[point] == 0) << EDGE | (board.line[point] == 1) << SECOND_LINE
        code |= (point == board.last) << LAST_DOT | (point == board.before_last) << DOT_BEFORE_LAST
        for side in range(2):
            colour = board.to_move ^ side
            is_covered = board.colour[point] != 1 - colour and threat_to(board, colour, point) > 0
            nearness = _NEARNESS[net_input.dots_to_edge[colour, point]]
            code |= (board.pool[point] == colour) << OWN_POOL + side
            code |= is_covered << OWN_IN_DANGER + side
            code |= nets.is_inside[colour, point] << OWN_NET_INSIDE + side
            code |= nearness << OWN_NEARNESS_TO_EDGE + 4 * side
        net_input.codes[index] = code | everywhere


@compiled
def unpack_planes(net_input: NetworkInput, area: int) -> None:
    """Fills in `planes` from `codes`."""
    for plane in range(FLAG_PLANES):
        for index in range(area):
            net_input.planes[plane * area + index] = np.int32(net_input.codes[index] >> plane & 1)
    for plane in range(NIBBLE_PLANES):
        for index in range(area):
            nibble = np.int32(net_input.codes[index] >> FLAG_PLANES + 4 * plane & 15)
            net_input.planes[(FLAG_PLANES + plane) * area + index] = nibble * np.float32(1 / 15)
