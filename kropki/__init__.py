"""The game of dots, with no web framework.

The names exported here are the package's public surface. Rule numbers such as T3 refer to
docs/players/rules.md.
"""

from kropki.colours import Colour, Score
from kropki.errors import IllegalMove
from kropki.game import Game
from kropki.grid import Point
from kropki.options import Options, Start, Variant

__all__ = ["Colour", "Game", "IllegalMove", "Options", "Point", "Score", "Start", "Variant"]
