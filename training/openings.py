"""Random starting boards for self-play."""

from random import Random

import numpy as np

from kropki.colours import BLUE
from kropki.computer.boards import board_of
from kropki.computer.core.board import Board
from kropki.options import Options, Start
from kropki.position import Position
from kropki.starts import set_up


def random_opening(sides: range, random: np.random.Generator) -> Board:
    rng = Random(random.random())
    start = rng.choice([Start.EMPTY, *Start])
    options = Options(width=rng.choice(sides), height=rng.choice(sides), start=start)
    return board_of(Position.opening(options, set_up(options, rng), BLUE))
