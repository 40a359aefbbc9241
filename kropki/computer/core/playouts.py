"""Playouts: quick games to the count, with moves drawn from a learned policy.

Weighing every free point at every move would be slow. A playout weighs a few candidates: the points
around the last two dots, the threats, and some random points that stand for all the others.
"""

from typing import Annotated

import numpy as np

from kropki.computer.core.board import (
    AROUND,
    BLUE,
    EMPTY,
    MAX_POINTS,
    NO_POINT,
    NOBODY,
    RED,
    STRIDE,
    Board,
    is_won_instantly,
    new_stamp,
)
from kropki.computer.core.compiling import compiled
from kropki.computer.core.features import PlayoutPolicy, features, is_useful_move
from kropki.computer.core.moves import play
from kropki.computer.core.structs import Array, Struct
from kropki.computer.core.threats import MIN_CAPTURE_CLASS, NO_THREAT

_TWO_AWAY = np.array(
    [y * STRIDE + x for y in range(-2, 3) for x in range(-2, 3) if 2 in (abs(x), abs(y))]
)
_RANDOM_SAMPLES = 2


class MoveSampler(Struct):
    """The random generator's state, and the candidates for one move with their odds."""

    rng_state: int
    """Set it to seed the playouts."""
    count: int
    point: Annotated[Array, np.int16, MAX_POINTS]
    odds: Annotated[Array, np.float32, MAX_POINTS]


@compiled
def _random_below(sampler: MoveSampler, limit: int) -> int:
    """Returns a random integer from 0 to `limit - 1`.

    It is Knuth's MMIX linear congruential generator, several times faster than Numba's own.
    """
    sampler.rng_state = sampler.rng_state * 6364136223846793005 + 1442695040888963407
    return (sampler.rng_state >> 32 & 0xFFFFFFFF) * limit >> 32


@compiled
def _add_candidate(board: Board, sampler: MoveSampler, point: int, sample_weight: float) -> None:
    """Lists a point that stands for `sample_weight` moves, unless it is taken or listed already."""
    sampler.point[sampler.count] = point
    sampler.odds[sampler.count] = sample_weight
    sampler.count += (board.colour[point] == EMPTY) & (board.mark[point] != board.stamp)
    board.mark[point] = board.stamp


@compiled
def _random_neutral_point(board: Board, sampler: MoveSampler) -> int:
    """Returns a random neutral point that is worth playing, or `NO_POINT` if none is left."""
    while board.unplayed_count:
        index = _random_below(sampler, board.unplayed_count)
        point = board.unplayed[index]
        is_neutral = (board.colour[point] == EMPTY) & (board.pool[point] == NOBODY)
        if is_neutral and is_useful_move(board, point):
            return int(point)
        board.unplayed_count -= 1
        board.unplayed[index] = board.unplayed[board.unplayed_count]
    return NO_POINT


@compiled
def _add_threats(board: Board, sampler: MoveSampler, min_class: int) -> None:
    for colour in (BLUE, RED):
        for index in range(1, board.threat_list[colour, 0] + 1):
            point = board.threat_list[colour, index]
            if board.threat[colour, point] >= min_class:
                _add_candidate(board, sampler, point, 1.0)


@compiled
def _add_neighbours(board: Board, sampler: MoveSampler, dot: int) -> None:
    if dot != NO_POINT:
        for step in AROUND:
            _add_candidate(board, sampler, dot + step, 1.0)


@compiled
def _generate_candidates(board: Board, sampler: MoveSampler) -> None:
    new_stamp(board)
    sampler.count = 0
    elsewhere = _random_neutral_point(board, sampler)
    if elsewhere == NO_POINT:
        _add_threats(board, sampler, NO_THREAT + 1)
        return
    # Threats to make small empty pools are many, and can wait.
    _add_threats(board, sampler, MIN_CAPTURE_CLASS - 1)
    _add_neighbours(board, sampler, board.last)
    _add_neighbours(board, sampler, board.before_last)
    if board.last != NO_POINT:
        for _ in range(_RANDOM_SAMPLES):
            step = _TWO_AWAY[_random_below(sampler, len(_TWO_AWAY))]
            _add_candidate(board, sampler, board.last + step, len(_TWO_AWAY) / _RANDOM_SAMPLES)
    sample_weight = max(1.0, (board.free - board.pool_points) / 2 / _RANDOM_SAMPLES)
    _add_candidate(board, sampler, elsewhere, sample_weight)
    _add_candidate(board, sampler, _random_neutral_point(board, sampler), sample_weight)


@compiled
def sample_move(board: Board, policy: PlayoutPolicy, sampler: MoveSampler) -> int:
    """Draws a move from the playout policy, or returns `NO_POINT` if no useful one is left.

    The candidates and their odds stay in `sampler`.
    """
    _generate_candidates(board, sampler)
    total = 0.0
    for index in range(sampler.count):
        point = sampler.point[index]
        odds = sampler.odds[index]
        for feature in features(board, policy, point):
            odds *= policy.odds[feature]
        sampler.odds[index] = odds
        total += sampler.odds[index]
    left, chosen = total * _random_below(sampler, 1 << 24) / (1 << 24), NO_POINT
    for index in range(sampler.count):
        chosen = sampler.point[index] if (left >= 0) & (sampler.odds[index] > 0) else chosen
        left -= sampler.odds[index]
    return chosen


@compiled
def run_playout(board: Board, policy: PlayoutPolicy, sampler: MoveSampler) -> None:
    """Plays on `board` until no useful move is left or a player has won instantly."""
    while not is_won_instantly(board):
        point = sample_move(board, policy, sampler)
        if point == NO_POINT:
            return
        play(board, point)
