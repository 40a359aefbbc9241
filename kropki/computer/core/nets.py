"""Captures that are two dots away: pairs of free points that would complete a ring together.

The two may lie far apart, and far from what they would capture, so a convolution cannot find them.
"""

from typing import Annotated

import numpy as np

from kropki.computer.core.board import AROUND, BESIDE, EMPTY, MAX_POINTS, NOBODY, Board
from kropki.computer.core.chains import gaps_between, group_after_gap, walls_around
from kropki.computer.core.compiling import compiled
from kropki.computer.core.regions import count_in_region, flood
from kropki.computer.core.structs import Array, Struct
from kropki.computer.core.threats import MIN_CAPTURE_CLASS

_MAX_LINKS = 1024


class Nets(Struct):
    """Each array is by the colour that would capture, and then by point."""

    size: Annotated[Array, np.int16, 2, MAX_POINTS]
    """The most enemy dots that a dot here would threaten to capture."""
    partners: Annotated[Array, np.int16, 2, MAX_POINTS]
    """At how many points the next dot would then capture."""
    is_inside: Annotated[Array, np.int8, 2, MAX_POINTS]

    link_count: int
    link_point: Annotated[Array, np.int16, _MAX_LINKS]
    """Lists the free points that would join two groups."""
    link_groups: Annotated[Array, np.int32, _MAX_LINKS]
    """The labels of those two, as one number."""


@compiled
def _is_candidate(board: Board, colour: int, point: int) -> bool:
    is_neutral = (board.colour[point] == EMPTY) & (board.pool[point] == NOBODY)
    is_capture = board.threat[colour, point] >= MIN_CAPTURE_CLASS
    return bool(is_neutral and not is_capture and walls_around(board, colour, point))


@compiled
def _try_pair(nets: Nets, board: Board, colour: int, one: int, other: int) -> None:
    board.colour[one] = board.colour[other] = colour
    start, captives = board.stamp, 0
    for step in BESIDE:
        if board.colour[one + step] == colour or board.mark[one + step] > start:
            continue
        size = flood(board, colour, one + step) if board.line[one + step] else 0
        found = count_in_region(board, 1 - colour, size)
        captives += found
        for index in range(size if found else 0):
            nets.is_inside[colour, board.region[index]] = True
    board.colour[one] = board.colour[other] = EMPTY
    for point in (one, other):
        nets.size[colour, point] = max(nets.size[colour, point], captives)
        nets.partners[colour, point] += captives > 0


@compiled
def _share_a_group(board: Board, colour: int, one: int, other: int) -> bool:
    for step in AROUND:
        if board.colour[one + step] == colour:
            for other_step in AROUND:
                dot = other + other_step
                if board.colour[dot] == colour and board.group[dot] == board.group[one + step]:
                    return True
    return False


@compiled
def _try_neighbours(nets: Nets, board: Board, colour: int, point: int) -> None:
    """Tries the rings that leave one group by a point and its neighbour, and come back to it."""
    for direction in range(4):
        other = point + AROUND[direction]
        if not _is_candidate(board, colour, other):
            continue
        here = gaps_between(walls_around(board, colour, point) | 1 << direction)
        there = gaps_between(walls_around(board, colour, other) | 16 << direction)
        if here & here - 1 and there & there - 1 and _share_a_group(board, colour, point, other):
            _try_pair(nets, board, colour, point, other)


@compiled
def _try_link(nets: Nets, board: Board, colour: int, point: int, groups: int) -> None:
    """Tries the rings through two groups that an earlier point would join too."""
    for index in range(nets.link_count):
        if nets.link_groups[index] == groups and nets.link_point[index] != point:
            _try_pair(nets, board, colour, point, nets.link_point[index])
    if nets.link_count < _MAX_LINKS:
        nets.link_point[nets.link_count], nets.link_groups[nets.link_count] = point, groups
        nets.link_count += 1


@compiled
def find_nets(nets: Nets, board: Board, colour: int) -> None:
    nets.link_count = 0
    for index in range(board.width * board.height):
        point = board.points[index]
        nets.size[colour, point] = nets.partners[colour, point] = nets.is_inside[colour, point] = 0
    for index in range(board.width * board.height):
        point = board.points[index]
        if not _is_candidate(board, colour, point):
            continue
        _try_neighbours(nets, board, colour, point)
        found = gaps_between(walls_around(board, colour, point))
        for first in range(0, 6, 2):
            for second in range(first + 2, 8, 2):
                if found >> first & found >> second & 1:
                    one = group_after_gap(board, colour, point, first)
                    other = group_after_gap(board, colour, point, second)
                    if one != other:
                        _try_link(
                            nets, board, colour, point, min(one, other) << 16 | max(one, other)
                        )
