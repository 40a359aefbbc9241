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
    human_weight: float = 0
    """How far the priors are those of people's games, and not the network's own."""
    leans_on_priors: bool = False
    """Whether a natural move is kept unless another gains clearly, on open territory boards."""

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
    1: Level(playouts=1, temperature=1.15, oversight_rate=0.1, human_weight=1),
    2: Level(playouts=1, temperature=0.85, oversight_rate=0.02, human_weight=0.7),
    3: Level(playouts=1, temperature=0.45, human_weight=0.15),
    4: Level(playouts=6),
    5: Level(playouts=24),
    6: Level(playouts=80),
    7: Level(playouts=250),
    8: Level(playouts=math.inf, leans_on_priors=True),
}
