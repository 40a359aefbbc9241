"""Games of the search against itself, whose visit counts become the network's policy targets."""

from collections.abc import Iterator

import numpy as np

from kropki.computer.core.moves import play
from kropki.computer.core.ownership import unsettled_points
from kropki.computer.search import Budget, Search
from kropki.computer.weights import Weights
from training.examples import Example, make_example
from training.openings import random_opening

_BOARD_SIDES = range(10, 19)
_SAMPLED_OPENING_MOVES = 8
_VISIT_EXPONENT = 1.5
_MIN_TARGET_SHARE = 0.02


def self_play_examples(
    weights: Weights, playouts: int, random: np.random.Generator
) -> Iterator[Example]:
    """Plays one game until it is settled, and yields an example for each move."""
    board = random_opening(_BOARD_SIDES, random)
    while board.free > board.pool_points:
        search = Search(board, weights, int(random.integers(1 << 62)))
        search.run(Budget(playouts))
        if unsettled_points(search.ownership, board) < 0.5:
            return
        move_infos = search.move_infos()
        shares = np.array([info.visits for info in move_infos]) ** _VISIT_EXPONENT
        shares[shares < _MIN_TARGET_SHARE * shares.sum()] = 0
        shares /= shares.sum()
        target = {info.point: share for info, share in zip(move_infos, shares, strict=True)}
        yield make_example(search, target, weights, random)
        chosen = random.choice(len(shares), p=shares) if board.turn < _SAMPLED_OPENING_MOVES else 0
        play(board, move_infos[chosen].point)
