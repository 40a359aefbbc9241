"""A tree as a browser sends it. Only the player's choices are read: the rules work out the rest."""

import math
import time
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from kropki import Colour, Options, Variant
from kropki.colours import ByColour
from kropki.notation import read_point, read_points, read_ring
from kropki.position import Position, Turn
from kropki.sgf import facts
from kropki.sgf.grammar import MOST_NODES
from kropki.tree import ROOT, Tree
from kropki.tree_json import TERMS
from kropki.variants.count import count

Points = Annotated[str, Field(max_length=2 * 52 * 52 + 2)]
Milliseconds = Annotated[int, Field(ge=-(10**9), le=10**12)]


class DraftRealm(BaseModel):
    owner: Colour
    ring: Points


class DraftStep(BaseModel):
    parent: int
    to_move: Colour = Colour.BLUE
    kind: Literal["move", "stop"] | None = None
    colour: Colour = Colour.BLUE
    dot: Points = ""
    realms: list[DraftRealm] = []
    comment: str = ""
    left: Milliseconds | None = None
    spent: Milliseconds | None = None
    pools: list[DraftRealm] | None = None

    def judged(self, position: Position) -> Turn | None:
        if self.kind == "move":
            rings = [read_ring(realm.ring) for realm in self.realms if realm.owner is self.colour]
            return position.judge_recorded(self.colour, read_point(self.dot), rings)
        return position.judge_stop(self.colour) if self.kind else None


class SetUp(BaseModel):
    blue: Points = ""
    red: Points = ""


class Draft(BaseModel):
    variant: Variant
    width: int
    height: int
    handicap: int = 0
    instant_win: int = Field(0, le=9999)
    set_up: SetUp = SetUp()
    facts: dict[str, str] = {}
    steps: list[DraftStep] = Field(min_length=1, max_length=MOST_NODES)

    def replayed(self, seconds: float = math.inf) -> tuple[Tree, Position]:
        """The tree, and the position after its last step. Raises `ValueError` or `TimeoutError`."""
        deadline = time.thread_time() + seconds
        options = Options(**{name: getattr(self, name) for name in TERMS})
        set_up = ByColour(read_points(self.set_up.blue), read_points(self.set_up.red))
        tree = Tree.starting(options, set_up, self.steps[ROOT].to_move)
        tree.facts = {name: self.facts[name] for name in facts.NAMES if name in self.facts}
        positions = [tree.opening]
        for index, step in enumerate(self.steps):
            if time.thread_time() > deadline:
                raise TimeoutError
            if index != ROOT:
                if not 0 <= step.parent < index:
                    raise ValueError(f"step {index} must follow an earlier one")
                before = positions[step.parent]
                turn = step.judged(before)
                positions.append(before.after(turn) if turn else before)
                tree.add(step.parent, turn, positions[index])
            reached = positions[index]
            tree.amend(
                index,
                comment=step.comment.replace("\r\n", "\n").replace("\r", "\n"),
                left=step.left,
                spent=step.spent,
                pools=None if step.pools is None else count(reached.board, reached.to_move).pools,
            )
        return tree, positions[-1]
