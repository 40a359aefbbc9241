"""A tree as a browser sends it. Only the player's choices are read: the rules work out the rest."""

import math
import time
from typing import Annotated, Literal

from pydantic import Field
from pydantic.dataclasses import dataclass

from kropki import Colour, Options, Variant
from kropki.colours import ByColour
from kropki.marks import MAX_ARROWS, Mark, Shape, check_fits, checked
from kropki.notation import read_point, read_points, read_ring
from kropki.options import HANDICAPS, SIDES
from kropki.position import Position, SetUpChange, Turn
from kropki.sgf import facts
from kropki.sgf.grammar import MAX_NODES, MAX_VALUES, normalise_newlines
from kropki.tree import ROOT, Step, Tree
from kropki.tree_json import TERMS
from kropki.variants.count import count
from runtime.json_input import Count, Id, StrictModel, at_most

MAX_COMMENT_LENGTH = 100_000
MAX_LINE_BYTES = 1024 * 1024
"""For a question about one position, which brings the line that leads to it."""
_MAX_POINTS = SIDES[-1] ** 2

Points = Annotated[str, Field(max_length=2 * _MAX_POINTS + 2)]
Comment = Annotated[str, Field(max_length=MAX_COMMENT_LENGTH)]
FactName = Annotated[str, Field(max_length=2, pattern=f"^({'|'.join(facts.NAMES)})$")]
Side = Annotated[int, Field(ge=SIDES[0], le=SIDES[-1])]
Milliseconds = Annotated[int, Field(ge=-(10**9), le=10**12)]


class DraftRealm(StrictModel):
    owner: Colour
    ring: Points


Realms = Annotated[list[DraftRealm], at_most(_MAX_POINTS)]


class DraftScore(StrictModel):
    blue: Count
    red: Count


# A study may have 200,000, and a model would take five times the memory.
@dataclass(slots=True, config=StrictModel.model_config)
class DraftMark:
    point: Annotated[str, Field(max_length=2)]
    shape: Shape | None = None
    label: Annotated[str, Field(max_length=200)] = ""
    to: Annotated[str, Field(max_length=2)] | None = None

    def checked(self, position: Position) -> Mark:
        """Raises `ValueError`."""
        head = None if self.to is None else read_point(self.to)
        if head and (self.shape or self.label):
            raise ValueError("an arrow can have no shape and no label")
        mark = Mark(read_point(self.point), self.shape, self.label, head)
        check_fits(mark, position.board.grid)
        return mark


class SetUp(StrictModel):
    blue: Points = ""
    red: Points = ""


class DraftSetUp(SetUp):
    empty: Points = ""
    to_move: Colour = Colour.BLUE

    def judged_set_up(self, position: Position) -> SetUpChange:
        blue, red, empty = map(read_points, (self.blue, self.red, self.empty))
        return position.judge_set_up(blue, red, empty, self.to_move)


class DraftStep(DraftSetUp):
    parent: int = Field(ge=-1, lt=MAX_NODES)
    kind: Literal["move", "stop", "set-up"] | None = None
    colour: Colour = Colour.BLUE
    dot: Points = ""
    dots: Points | None = None
    realms: Realms = []
    comment: Comment = ""
    marks: Annotated[list[DraftMark], at_most(2 * _MAX_POINTS + MAX_ARROWS)] = []
    left: Milliseconds | None = None
    spent: Milliseconds | None = None
    pools: Realms | None = None
    # The browser sends a step back as it got it. The rules work these out afresh.
    score: DraftScore | None = None
    as_recorded: bool = False

    def judged(self, position: Position) -> Turn | SetUpChange | None:
        if self.kind == "set-up":
            return self.judged_set_up(position)
        if self.kind == "move":
            rings = [read_ring(realm.ring) for realm in self.realms if realm.owner is self.colour]
            return position.judge_recorded(self.colour, read_point(self.dot), rings)
        if self.kind == "stop" and self.dots is not None:
            return position.judge_recorded_stop(self.colour, read_points(self.dots))
        return position.judge_stop(self.colour) if self.kind else None


class Draft(StrictModel):
    variant: Variant
    width: Side
    height: Side
    handicap: int = Field(0, ge=0, le=HANDICAPS[-1])
    instant_win: int = Field(0, ge=0, le=9999)
    set_up: SetUp = SetUp()
    facts: dict[FactName, Comment] = Field({}, max_length=len(facts.NAMES))
    steps: Annotated[list[DraftStep], at_most(MAX_NODES, least=1)]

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
                marks=checked((mark.checked(reached) for mark in step.marks), reached.board.grid),
                left=step.left,
                spent=step.spent,
                pools=None if step.pools is None else count(reached.board, reached.to_move).pools,
            )
            values += _values_in(tree.steps[index])
            if values > MAX_VALUES:
                raise ValueError(f"a study holds at most {MAX_VALUES} set-up dots and marks")
        return tree, positions[-1]


class PositionRequest(StrictModel):
    tree: Draft
    """The request is about the position after this tree's last step."""


class StudyHeading(StrictModel):
    title: str = Field("", max_length=1000)
    id: Id | None = None
    revision: Count = 0


class StudyPayload(StudyHeading):
    tree: Draft


def _values_in(step: Step) -> int:
    """Counts a step's marks and set-up points, with those of the rings that a set-up repeats."""
    if step.set_up is None:
        return len(step.marks)
    blue, red, empty, _, realms = step.set_up
    return len(step.marks) + len(blue + red + empty) + sum(len(realm.ring) for realm in realms)
