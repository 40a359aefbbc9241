"""The replay buffer, from which batches are drawn."""

from collections import defaultdict, deque

import numpy as np

from kropki.computer.search import NUM_SYMMETRIES, turned
from training.examples import Examples

BATCH_POINTS = 9000
"""A batch has one size of board, and as many positions as make about this many points."""


class ReplayBuffer:
    def __init__(self) -> None:
        self.positions = 0
        self._by_shape: dict[tuple[int, ...], deque[Examples]] = defaultdict(deque)
        self._points: dict[tuple[int, ...], int] = defaultdict(int)
        self._arrivals: deque[tuple[int, ...]] = deque()

    def add(self, game: Examples) -> None:
        shape = game.codes.shape[1:]
        self._by_shape[shape].append(game)
        self._arrivals.append(shape)
        self._points[shape] += game.codes.size
        self.positions += len(game.codes)

    def keep_newest(self, positions: int) -> None:
        while self.positions > positions:
            shape = self._arrivals.popleft()
            game = self._by_shape[shape].popleft()
            self._points[shape] -= game.codes.size
            self.positions -= len(game.codes)

    def sample(self, random: np.random.Generator) -> Examples:
        """Returns a batch, in a random symmetry. Each position is about as likely as any other."""
        shapes, points = list(self._points), np.array([*self._points.values()])
        height, width = shape = shapes[random.choice(len(shapes), p=points / points.sum())]
        games = self._by_shape[shape]
        chosen = [
            games[at] for at in random.integers(len(games), size=BATCH_POINTS // (height * width))
        ]
        rows = random.integers([len(game.codes) for game in chosen])
        symmetry = int(random.integers(NUM_SYMMETRIES))
        columns = []
        for arrays in zip(*chosen, strict=True):
            if arrays[0] is not None:
                column = np.array([array[row] for array, row in zip(arrays, rows, strict=True)])
                columns.append(turned(column, symmetry).copy() if column.ndim > 1 else column)
        return Examples(*columns)
