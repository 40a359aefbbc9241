"""Playouts: quick games to the count, with moves drawn from a learned policy.

Weighing every free point at every move would be slow. A playout weighs a shortlist: the points
around the last two dots, the catches, and a few random points that stand for all the others.
"""

from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    AROUND,
    BLUE,
    EMPTY,
    NOBODY,
    NOWHERE,
    POINTS,
    RED,
    STRIDE,
    Board,
    is_won_instantly,
    new_stamp,
)
from kropki.computer.core.catches import NO_CATCH, SMALLEST_CAPTURE
from kropki.computer.core.compiling import compiled
from kropki.computer.core.features import Policy, features, is_lively
from kropki.computer.core.moves import play
from kropki.computer.core.structs import Array, Struct

_TWO_AWAY = np.array(
    [y * STRIDE + x for y in range(-2, 3) for x in range(-2, 3) if 2 in (abs(x), abs(y))]
)
_SAMPLES = 2


class Shortlist(Struct):
    dice: int
    """The state of the random numbers."""
    count: int
    point: Annotated[Array, np.int16, POINTS]
    odds: Annotated[Array, np.float32, POINTS]


@compiled
def _roll(shortlist: Shortlist, sides: int) -> int:
    """Knuth's linear congruential generator, several times faster than Numba's own."""
    shortlist.dice = shortlist.dice * 6364136223846793005 + 1442695040888963407
    return (shortlist.dice >> 32 & 0xFFFFFFFF) * sides >> 32


@compiled
def _offer(board: Board, shortlist: Shortlist, point: int, stands_for: float) -> None:
    shortlist.point[shortlist.count] = point
    shortlist.odds[shortlist.count] = stands_for
    shortlist.count += (board.colour[point] == EMPTY) & (board.mark[point] != board.stamp)
    board.mark[point] = board.stamp


@compiled
def _random_neutral_point(board: Board, shortlist: Shortlist) -> int:
    while board.unplayed_count:
        index = _roll(shortlist, board.unplayed_count)
        point = board.unplayed[index]
        is_neutral = (board.colour[point] == EMPTY) & (board.pool[point] == NOBODY)
        if is_neutral and is_lively(board, point):
            return int(point)
        board.unplayed_count -= 1
        board.unplayed[index] = board.unplayed[board.unplayed_count]
    return NOWHERE


@compiled
def _offer_catches(board: Board, shortlist: Shortlist, least: int) -> None:
    for colour in (BLUE, RED):
        for index in range(1, board.catches[colour, 0] + 1):
            point = board.catches[colour, index]
            if board.catch[colour, point] >= least:
                _offer(board, shortlist, point, 1.0)


@compiled
def _offer_around(board: Board, shortlist: Shortlist, dot: int) -> None:
    if dot != NOWHERE:
        for step in AROUND:
            _offer(board, shortlist, dot + step, 1.0)


@compiled
def _draw_up(board: Board, shortlist: Shortlist) -> None:
    new_stamp(board)
    shortlist.count = 0
    elsewhere = _random_neutral_point(board, shortlist)
    if elsewhere == NOWHERE:
        _offer_catches(board, shortlist, NO_CATCH + 1)
        return
    # Small empty pools are many, and can wait.
    _offer_catches(board, shortlist, SMALLEST_CAPTURE - 1)
    _offer_around(board, shortlist, board.last)
    _offer_around(board, shortlist, board.before_last)
    if board.last != NOWHERE:
        for _ in range(_SAMPLES):
            step = _TWO_AWAY[_roll(shortlist, len(_TWO_AWAY))]
            _offer(board, shortlist, board.last + step, len(_TWO_AWAY) / _SAMPLES)
    stands_for = max(1.0, (board.free - board.room) / 2 / _SAMPLES)
    _offer(board, shortlist, elsewhere, stands_for)
    _offer(board, shortlist, _random_neutral_point(board, shortlist), stands_for)


@compiled
def choose(board: Board, policy: Policy, shortlist: Shortlist) -> int:
    """A move, or nowhere if none is left that matters. The shortlist keeps each point's odds."""
    _draw_up(board, shortlist)
    total = 0.0
    for index in range(shortlist.count):
        point = shortlist.point[index]
        odds = shortlist.odds[index]
        for feature in features(board, policy, point):
            odds *= policy.odds[feature]
        shortlist.odds[index] = odds
        total += shortlist.odds[index]
    left, chosen = total * _roll(shortlist, 1 << 24) / (1 << 24), NOWHERE
    for index in range(shortlist.count):
        chosen = shortlist.point[index] if (left >= 0) & (shortlist.odds[index] > 0) else chosen
        left -= shortlist.odds[index]
    return chosen


@compiled
def play_out(board: Board, policy: Policy, shortlist: Shortlist) -> None:
    while not is_won_instantly(board):
        point = choose(board, policy, shortlist)
        if point == NOWHERE:
            return
        play(board, point)
