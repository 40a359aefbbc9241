"""A move as a client gives it. A child process imports this, without models."""

from typing import Annotated

from pydantic import Field

from kropki import Colour
from kropki import position as engine
from kropki.notation import read_move, read_point
from kropki.options import SIDES
from kropki.variants.hints import every_closable_dot
from runtime.json_input import StrictModel, at_most

MoveText = Annotated[str, Field(max_length=32 * 1024)]
"""As long as a socket's message may be."""
_PointText = Annotated[str, Field(max_length=2)]


class Choice(StrictModel):
    """A dot, and the realms chosen with it."""

    move: MoveText
    enclose: Annotated[tuple[_PointText, ...], at_most(SIDES[-1] ** 2)] = ()
    enclose_all: bool = False

    def judged(self, position: engine.Position, colour: Colour) -> engine.Move:
        dot, rings = read_move(self.move, position.options.variant)
        targets = [*map(read_point, self.enclose)]
        if self.enclose_all:
            targets += every_closable_dot(position.board, colour, dot)
        return position.judge_move(colour, dot, rings, targets)
