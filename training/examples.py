"""Training examples: the encoded moves of a position, with the policy target for them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kropki.computer.boards import board_of
from kropki.computer.core.board import EMPTY, MAX_POINTS, Board, index_of
from kropki.computer.core.features import PlayoutPolicy, is_useful_move
from kropki.computer.core.network import (
    Network,
    NetworkInput,
    encode_board,
    encode_point,
    policy_logit,
)
from kropki.computer.core.ownership import Ownership
from kropki.computer.core.structs import Array
from kropki.computer.search import Budget, Search
from kropki.computer.weights import Weights
from kropki.grid import Point
from kropki.sgf.record import Record
from training.jit import jit

_NEGATIVE_SAMPLES = 48


class Example(NamedTuple):
    """One position. Each array has a row for each move of a sample of its moves."""

    inputs: Array
    sample_weight: Array
    """How many moves each row represents."""
    target: Array
    """The probability that the policy should give to each row."""


@jit
def _encode_moves(
    board: Board,
    ownership: Ownership,
    policy: PlayoutPolicy,
    network: Network,
    scratch: Board,
    net_input: NetworkInput,
    target_by_point: Array,
) -> tuple[Array, Array, Array]:
    """Returns the useful and the target moves, with the inputs and the logit of each."""
    encode_board(net_input, board)
    free = [point for point in range(MAX_POINTS) if board.colour[point] == EMPTY]
    points = np.array(
        [point for point in free if target_by_point[point] or is_useful_move(board, point)]
    )
    rows, logits = np.empty((len(points), len(net_input.inputs)), np.int16), np.empty(len(points))
    for at, point in enumerate(points):
        encode_point(net_input, board, scratch, policy, ownership, point)
        logits[at] = policy_logit(network, net_input)
        for index in range(len(net_input.inputs)):
            rows[at, index] = net_input.inputs[index]
    return points, rows, logits


def make_example(
    search: Search, target: dict[int, float], weights: Weights, random: np.random.Generator
) -> Example:
    """Builds an example from a searched position and a map of points to target probabilities.

    It keeps every move of the target and samples the others, favouring those with high logits.
    """
    target_by_point = np.zeros(MAX_POINTS, np.float32)
    target_by_point[list(target)] = list(target.values())
    buffers = (Board.zeroed(), NetworkInput.zeroed())
    points, rows, logits = _encode_moves(
        search.board, search.ownership, *weights, *buffers, target_by_point
    )
    shares = target_by_point[points]
    odds = np.exp((logits - logits.max()) / 2)
    chance = np.where(shares > 0, 1, np.minimum(1, _NEGATIVE_SAMPLES * odds / odds.sum() + 0.03))
    kept = random.random(len(points)) < chance
    return Example(rows[kept], (1 / chance[kept]).astype(np.float32), shares[kept])


def examples_from_records(
    records: Iterable[Record], weights: Weights, playouts: int, random: np.random.Generator
) -> Iterator[Example]:
    """Yields an example for each move made in turn, with that move as the target."""
    for record in records:
        position = record.opening
        recent: list[Point] = []
        for move in record.moves:
            if move.colour is position.to_move:
                seed = int(random.integers(1 << 62))
                search = Search(board_of(position, recent[-2:]), weights, seed)
                search.estimate_ownership(Budget(playouts))
                yield make_example(search, {index_of(*move.dot): 1.0}, weights, random)
            position = position.after(move)
            recent.append(move.dot)
