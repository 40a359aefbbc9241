"""Played games, with what the search thought at each move, as they are kept on disk."""

from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from kropki.colours import BLUE
from kropki.computer.boards import VARIANTS, board_of
from kropki.computer.core.board import Board
from kropki.computer.core.structs import Array
from kropki.options import Options, Start
from kropki.position import Position
from kropki.starts import set_up

_STARTS = (Start.EMPTY, Start.EMPTY, Start.CROSS, Start.TWO_CROSSES, Start.FOUR_CROSSES)


class Opening(NamedTuple):
    variant: int
    width: int
    height: int
    seed: int
    """It chooses the start."""

    def board(self) -> Board:
        random = Random(self.seed)
        options = Options(VARIANTS[self.variant], self.width, self.height, random.choice(_STARTS))
        return board_of(Position.opening(options, set_up(options, random), BLUE))


class PlayedGame(NamedTuple):
    """Estimates are Blue's. `leads` and `maps` have one more row than `moves`: the outcome."""

    opening: Opening
    moves: Array
    """Indices into the search's board."""
    policies: Array
    """For each move, a probability for each point. All zero if the move was not searched."""
    leads: Array
    maps: Array
    """For each move, the expected ownership and worth of each point at the end."""

    def save(self, path: Path) -> None:
        # Renamed into place, so that a run that is killed leaves no half-written game.
        with path.with_suffix(".part").open("wb") as file:
            np.savez_compressed(file, **self._asdict())
        path.with_suffix(".part").replace(path)

    @classmethod
    def load(cls, path: Path) -> "PlayedGame":
        with np.load(path) as arrays:
            opening = Opening(*arrays["opening"].tolist())
            return cls(opening, *(arrays[name] for name in cls._fields[1:]))
