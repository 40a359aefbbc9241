"""How the levels differ: in how far they search, and in how often they choose carelessly."""

import math
from random import Random
from typing import NamedTuple

from kropki.computer.search import MoveInfo


class Level(NamedTuple):
    playouts: float
    temperature: float = 0
    """If above 0, the move is drawn by its prior, more evenly the higher the temperature."""
    blunder_rate: float = 0
    """The chance of leaving out the move with the highest prior, however urgent it is."""

    def rank(self, moves: list[MoveInfo], random: Random) -> list[MoveInfo]:
        """Returns the root's moves, given best first, with this level's choice in front."""
        if not self.temperature:
            return moves
        blunders = len(moves) > 1 and random.random() < self.blunder_rate
        top = moves[blunders:][:_TOP_K]
        [chosen] = random.choices(
            top, [move.prior ** (1 / self.temperature) + 1e-30 for move in top]
        )
        return [chosen, *(move for move in moves if move is not chosen)]


_TOP_K = 8

LEVEL_SETTINGS = {
    1: Level(playouts=0, temperature=1.5, blunder_rate=0.5),
    2: Level(playouts=0, temperature=0.8),
    3: Level(playouts=40),
    4: Level(playouts=300),
    5: Level(playouts=math.inf),
}
