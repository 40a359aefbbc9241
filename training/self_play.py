"""Games of the search against itself. The network learns to expect what the search chose."""

from collections.abc import Iterator

import numpy as np

from kropki.computer.core.forecast import unrest
from kropki.computer.core.moves import play
from kropki.computer.search import Budget, Search
from kropki.computer.weights import Weights
from training.lessons import Lesson, lesson
from training.openings import random_opening

_SIDES = range(10, 19)
_VARIED_MOVES = 8
_SHARPNESS = 1.5
_LEAST_SHARE = 0.02


def lessons_from_a_game(
    weights: Weights, playouts: int, random: np.random.Generator
) -> Iterator[Lesson]:
    board = random_opening(_SIDES, random)
    while board.free > board.room:
        search = Search(board, weights, int(random.integers(1 << 62)))
        search.run(Budget(playouts))
        if unrest(search.forecast, board) < 0.5:
            return
        branches = search.branches()
        shares = np.array([branch.visits for branch in branches]) ** _SHARPNESS
        shares[shares < _LEAST_SHARE * shares.sum()] = 0
        shares /= shares.sum()
        target = {branch.point: share for branch, share in zip(branches, shares, strict=True)}
        yield lesson(search, target, weights, random)
        chosen = random.choice(len(shares), p=shares) if board.turn < _VARIED_MOVES else 0
        play(board, branches[chosen].point)
