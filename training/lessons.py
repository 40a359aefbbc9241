"""Lessons: positions with the moves to learn there, as the numbers that the learners read."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kropki.computer.boards import board_of
from kropki.computer.core.board import EMPTY, POINTS, Board, index_of
from kropki.computer.core.features import Policy, is_lively
from kropki.computer.core.forecast import Forecast
from kropki.computer.core.network import Network, Sight, appeal, describe, look_over
from kropki.computer.core.structs import Array
from kropki.computer.search import Budget, Search
from kropki.computer.weights import Weights
from kropki.grid import Point
from kropki.sgf.record import Record
from training.jit import jit

_RIVALS = 48


class Lesson(NamedTuple):
    """One row for each of a sample of a position's moves."""

    inputs: Array
    stands_for: Array
    """How many moves each row represents."""
    target: Array
    """The share of belief that each row should get."""


@jit
def _describe_all(
    board: Board,
    forecast: Forecast,
    policy: Policy,
    network: Network,
    scratch: Board,
    sight: Sight,
    wanted: Array,
) -> tuple[Array, Array, Array]:
    look_over(sight, board)
    free = [point for point in range(POINTS) if board.colour[point] == EMPTY]
    points = np.array([point for point in free if wanted[point] or is_lively(board, point)])
    rows, logits = np.empty((len(points), len(sight.inputs)), np.int16), np.empty(len(points))
    for at, point in enumerate(points):
        describe(sight, board, scratch, policy, forecast, point)
        logits[at] = appeal(network, sight)
        for index in range(len(sight.inputs)):
            rows[at, index] = sight.inputs[index]
    return points, rows, logits


def lesson(
    search: Search, target: dict[int, float], weights: Weights, random: np.random.Generator
) -> Lesson:
    """Keeps the target's moves, and draws rivals, of which the appealing ones teach the most."""
    wanted = np.zeros(POINTS, np.float32)
    wanted[list(target)] = list(target.values())
    spare = (Board.zeroed(), Sight.zeroed())
    points, rows, logits = _describe_all(search.board, search.forecast, *weights, *spare, wanted)
    shares = wanted[points]
    odds = np.exp((logits - logits.max()) / 2)
    chance = np.where(shares > 0, 1, np.minimum(1, _RIVALS * odds / odds.sum() + 0.03))
    kept = random.random(len(points)) < chance
    return Lesson(rows[kept], (1 / chance[kept]).astype(np.float32), shares[kept])


def lessons_from(
    records: Iterable[Record], weights: Weights, playouts: int, random: np.random.Generator
) -> Iterator[Lesson]:
    for record in records:
        position = record.opening
        recent: list[Point] = []
        for move in record.moves:
            if move.colour is position.to_move:
                search = Search(
                    board_of(position, recent[-2:]), weights, int(random.integers(1 << 62))
                )
                search.foresee(Budget(playouts))
                yield lesson(search, {index_of(*move.dot): 1.0}, weights, random)
            position = position.after(move)
            recent.append(move.dot)
