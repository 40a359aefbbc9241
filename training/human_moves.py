"""People's moves, from which batches for the human policy are drawn."""

from collections.abc import Iterable, Iterator

import numpy as np

from kropki.computer.boards import board_of
from kropki.computer.core.structs import Array
from kropki.computer.search import NUM_SYMMETRIES, turned
from kropki.grid import Point
from kropki.sgf.record import Record
from training.examples import Examples, codes_of
from training.replay import BATCH_POINTS

CROP_SIDE = 18
"""People play on large, mostly empty boards. A crop teaches as much in a quarter of the time."""


class HumanMoves:
    def __init__(self, records: Iterable[Record]) -> None:
        self._moves = [move for record in records for move in _moves_in_turn(record)]
        self._side = min([CROP_SIDE, *(min(codes.shape) for codes, _ in self._moves)])

    def __len__(self) -> int:
        return len(self._moves)

    def sample(self, random: np.random.Generator) -> Examples:
        """Returns a batch of square crops, each with the move that was played in it."""
        side, crops = self._side, list[Array]()
        while len(crops) < BATCH_POINTS // side**2:
            codes, dot = self._moves[random.integers(len(self._moves))]
            # A crop that was placed around the move would tell where the move is.
            top, left = random.integers(np.array(codes.shape) - side + 1)
            if top <= dot.y < top + side and left <= dot.x < left + side:
                crop = np.zeros((2, side, side), codes.dtype)
                crop[0] = codes[top : top + side, left : left + side]
                crop[1, dot.y - top, dot.x - left] = 1
                crops.append(turned(crop, int(random.integers(NUM_SYMMETRIES))))
        return Examples(*np.stack(crops, axis=1))


def _moves_in_turn(record: Record) -> Iterator[tuple[Array, Point]]:
    position, recent = record.opening, list[Point]()
    for move in record.moves:
        if move.colour is position.to_move:
            yield codes_of(board_of(position, recent[-2:])), move.dot
        position = position.after(move)
        recent.append(move.dot)
