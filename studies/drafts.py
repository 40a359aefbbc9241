"""A tree as a browser sends it. Only the player's choices are read: the rules work out the rest."""

import math
import time
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from kropki import Colour, Options, Variant
from kropki.colours import ByColour
from kropki.errors import OffBoard
from kropki.marks import Mark, Shape, normalised
from kropki.notation import read_point, read_points, read_ring
from kropki.position import Position, SetUpChange, Turn
from kropki.sgf import facts
from kropki.sgf.grammar import MAX_NODES, MAX_VALUES, normalise_newlines
from kropki.tree import ROOT, Step, Tree
from kropki.tree_json import TERMS
from kropki.variants.count import count

Points = Annotated[str, Field(max_length=2 * 52 * 52 + 2)]
Milliseconds = Annotated[int, Field(ge=-(10**9), le=10**12)]


class DraftRealm(BaseModel):
    owner: Colour
    ring: Points


class DraftMark(BaseModel):
    point: Points
    shape: Shape | None = None
    label: str = ""

    def checked(self, position: Position) -> Mark:
        if (point := read_point(self.point)) not in position.board.grid:
            raise OffBoard(point)
        return Mark(point, self.shape, self.label)


class DraftSetUp(BaseModel):
    blue: Points = ""
    red: Points = ""
    empty: Points = ""
    to_move: Colour = Colour.BLUE

    def judged_set_up(self, position: Position) -> SetUpChange:
        blue, red, empty = map(read_points, (self.blue, self.red, self.empty))
        return position.judge_set_up(blue, red, empty, self.to_move)


class DraftStep(DraftSetUp):
    parent: int
    kind: Literal["move", "stop", "set-up"] | None = None
    colour: Colour = Colour.BLUE
    dot: Points = ""
    dots: Points | None = None
    realms: list[DraftRealm] = []
    comment: str = ""
    marks: list[DraftMark] = []
    left: Milliseconds | None = None
    spent: Milliseconds | None = None
    pools: list[DraftRealm] | None = None

    def judged(self, position: Position) -> Turn | SetUpChange | None:
        if self.kind == "set-up":
            return self.judged_set_up(position)
        if self.kind == "move":
            rings = [read_ring(realm.ring) for realm in self.realms if realm.owner is self.colour]
            return position.judge_recorded(self.colour, read_point(self.dot), rings)
        if self.kind == "stop" and self.dots is not None:
            return position.judge_recorded_stop(self.colour, read_points(self.dots))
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
    steps: list[DraftStep] = Field(min_length=1, max_length=MAX_NODES)

    def replayed(self, seconds: float = math.inf) -> tuple[Tree, Position]:
        """The tree, and the position after its last step. Raises `ValueError` or `TimeoutError`."""
        deadline = time.thread_time() + seconds
        options = Options(**{name: getattr(self, name) for name in TERMS})
        set_up = ByColour(read_points(self.set_up.blue), read_points(self.set_up.red))
        tree = Tree.starting(options, set_up, self.steps[ROOT].to_move)
        tree.facts = {name: self.facts[name] for name in facts.NAMES if name in self.facts}
        positions, values = [tree.opening], 0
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
                comment=normalise_newlines(step.comment),
                marks=normalised(mark.checked(reached) for mark in step.marks),
                left=step.left,
                spent=step.spent,
                pools=None if step.pools is None else count(reached.board, reached.to_move).pools,
            )
            values += _values_in(tree.steps[index])
            if values > MAX_VALUES:
                raise ValueError(f"a study holds at most {MAX_VALUES} set-up dots and marks")
        return tree, positions[-1]


def _values_in(step: Step) -> int:
    """Counts a step's marks and set-up points, with those of the rings that a set-up repeats."""
    if step.set_up is None:
        return len(step.marks)
    blue, red, empty, _, realms = step.set_up
    return len(step.marks) + len(blue + red + empty) + sum(len(realm.ring) for realm in realms)
