"""How the levels differ: in how far they search, and in how often they choose carelessly."""

import math
from random import Random
from typing import NamedTuple

from kropki.computer.search import Branch


class Level(NamedTuple):
    playouts: float
    temperature: float = 0
    """If above 0, the move is drawn from the network's favourites, more evenly the higher it is."""
    oversight: float = 0
    """The chance of overlooking the network's first choice, however urgent."""

    def rank(self, branches: list[Branch], random: Random) -> list[Branch]:
        """Puts the move to play first."""
        if not self.temperature:
            return branches
        overlooks = len(branches) > 1 and random.random() < self.oversight
        seen = branches[overlooks:][:_MOVES_SEEN]
        [chosen] = random.choices(
            seen, [move.prior ** (1 / self.temperature) + 1e-30 for move in seen]
        )
        return [chosen, *(branch for branch in branches if branch is not chosen)]


_MOVES_SEEN = 8

LEVEL = {
    1: Level(playouts=0, temperature=1.5, oversight=0.5),
    2: Level(playouts=0, temperature=0.8),
    3: Level(playouts=40),
    4: Level(playouts=300),
    5: Level(playouts=math.inf),
}
