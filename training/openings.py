"""Varied boards for the computer to practise on."""

from random import Random

import numpy as np

from kropki.colours import BLUE
from kropki.computer.boards import board_of
from kropki.computer.core.board import Board
from kropki.options import Options, Start
from kropki.position import Position
from kropki.starts import set_up


def random_opening(sides: range, random: np.random.Generator) -> Board:
    dice = Random(random.random())
    start = dice.choice([Start.EMPTY, *Start])
    options = Options(width=dice.choice(sides), height=dice.choice(sides), start=start)
    return board_of(Position.opening(options, set_up(options, dice), BLUE))
