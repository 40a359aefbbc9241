"""How the levels differ: in how far they search, and in what they overlook."""

import math
from random import Random
from typing import NamedTuple

from kropki.computer.search import MoveInfo


class Level(NamedTuple):
    playouts: float
    temperature: float = 0
    """If above 0, the move is drawn by its prior, more evenly the higher the temperature."""
    oversight_rate: float = 0
    """The chance of not seeing the move with the highest prior, however urgent it is."""

    def rank(self, moves: list[MoveInfo], random: Random) -> list[MoveInfo]:
        """Returns the root's moves, given best first, with this level's choice in front."""
        if not self.temperature:
            return moves
        overlooks = len(moves) > 1 and random.random() < self.oversight_rate
        seen = moves[overlooks:][:_MOVES_SEEN]
        [chosen] = random.choices(
            seen, [move.prior ** (1 / self.temperature) + 1e-30 for move in seen]
        )
        return [chosen, *(move for move in moves if move is not chosen)]


_MOVES_SEEN = 8
"""Even the weakest level plays only moves that look natural."""

LEVEL_SETTINGS = {
    1: Level(playouts=1, temperature=1.5, oversight_rate=0.35),
    2: Level(playouts=1, temperature=1.25, oversight_rate=0.14),
    3: Level(playouts=1, temperature=0.95, oversight_rate=0.03),
    4: Level(playouts=1, temperature=0.45),
    5: Level(playouts=5),
    6: Level(playouts=28),
    7: Level(playouts=250),
    8: Level(playouts=math.inf),
}
