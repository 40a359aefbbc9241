"""The computer's games against itself, to mine. Importing this loads Numba and ONNX Runtime."""

import math
from collections.abc import Iterator
from random import Random

from kropki.colours import Colour
from kropki.computer.player import think
from kropki.game import Game
from kropki.grid import Point
from kropki.options import Options, Start, Variant
from kropki.position import Position

_SIDES = range(13, 19)
_STARTS = (Start.CROSS, Start.TWO_CROSSES, Start.FOUR_CROSSES)
_LEVELS = (1, 2, 3)
"""These play natural moves quickly, and make the mistakes that puzzles punish."""
_MAX_FILLED = 0.6
"""The share of the board after which little is left but to fill it."""


def self_play_games(seed: int) -> Iterator[list[Position]]:
    """Yields games without end, each as its positions. A seed and a network fix them all."""
    random = Random(seed)
    while True:
        yield _play(random)


def _play(random: Random) -> list[Position]:
    width, height = random.choices(_SIDES, k=2)
    options = Options(random.choice(list(Variant)), width, height, random.choice(_STARTS))
    levels = {colour: random.choice(_LEVELS) for colour in Colour}
    positions = [position := Game(options, seed=random.getrandbits(32)).position]
    dots: list[Point] = []
    while position.board.free.bit_count() > (1 - _MAX_FILLED) * width * height:
        level, seed = levels[position.to_move], random.getrandbits(32)
        thought = think(position, dots, level=level, seconds=math.inf, seed=seed)
        if thought.stops or thought.resigns or thought.wants_count:
            break
        move = thought.candidates[0].move
        dots.append(move.dot)
        positions.append(position := position.after(move))
    return positions
