"""A tree as a browser sends it. Only the player's choices are read: the rules work out the rest."""

import math
import time
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field
from pydantic.dataclasses import dataclass

from kropki import Colour, Options, Score, Variant
from kropki.colours import ByColour
from kropki.marks import MAX_ARROWS, Mark, Shape, checked
from kropki.notation import read_point, read_points, read_ring
from kropki.options import HANDICAPS, SIDES
from kropki.position import Position, SetUpChange, Turn
from kropki.sgf import facts
from kropki.sgf.grammar import MAX_NODES, MAX_VALUES, normalise_newlines
from kropki.tree import ROOT, Step, Tree
from kropki.tree_json import TERMS, step_from_json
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

    def mark(self) -> Mark:
        """Raises `ValueError`."""
        head = None if self.to is None else read_point(self.to)
        if head and (self.shape or self.label):
            raise ValueError("an arrow can have no shape and no label")
        return Mark(read_point(self.point), self.shape, self.label, head)


DraftMarks = Annotated[list[DraftMark], at_most(2 * _MAX_POINTS + MAX_ARROWS)]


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
    marks: DraftMarks = []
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

    def as_given(self) -> Step:
        """The step with nothing judged, and no notes. Raises `ValueError`."""
        fields = self.model_dump(mode="json", exclude={"comment", "marks"}, exclude_none=True)
        return step_from_json({"dots": ""} | fields | {"score": Score(0, 0)._asdict()})

    def replayed(self, before: Position) -> tuple[Step, Position]:
        """The step as the rules have it, and where it leads. Raises `ValueError`."""
        change = self.judged(before)
        reached = before.after(change) if change else before
        return self.annotate(Step.to(reached, self.parent, change), reached), reached

    def annotate(self, step: Step, reached: Position) -> Step:
        return step._replace(
            comment=normalise_newlines(self.comment),
            marks=checked((each.mark() for each in self.marks), reached.board.grid),
            left=self.left,
            spent=self.spent,
            pools=None if self.pools is None else count(reached.board, reached.to_move).pools,
        )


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
        check_time = timer(seconds)
        options = Options(**{name: getattr(self, name) for name in TERMS})
        set_up = ByColour(read_points(self.set_up.blue), read_points(self.set_up.red))
        tree = Tree.starting(options, set_up, self.steps[ROOT].to_move)
        tree.facts = {name: self.facts[name] for name in facts.NAMES if name in self.facts}
        positions, values = [tree.opening], 0
        for index, draft in enumerate(self.steps):
            check_time()
            if index == ROOT:
                tree.steps[ROOT] = draft.annotate(tree.steps[ROOT], positions[ROOT])
            elif 0 <= draft.parent < index:
                step, reached = draft.replayed(positions[draft.parent])
                tree.steps.append(step)
                positions.append(reached)
            else:
                raise ValueError(f"step {index} must follow an earlier one")
            values += _values_in(tree.steps[index])
            if values > MAX_VALUES:
                raise ValueError(f"a study holds at most {MAX_VALUES} set-up dots and marks")
        return tree, positions[-1]


class PositionRequest(StrictModel):
    tree: Draft
    """The request is about the position after this tree's last step."""


class StudyHeading(StrictModel):
    title: str = Field("", max_length=1000)
    study: Id | None = None
    """The study to which it is added as a chapter. With none, it begins a new study."""
    game: Id | None = None
    """The game whose board it comes from."""
    is_private: bool = False


class StudyPayload(StudyHeading):
    tree: Draft


def timer(seconds: float) -> Callable[[], None]:
    """Returns what raises `TimeoutError` once this thread has worked for so long."""
    deadline = time.thread_time() + seconds

    def check_time() -> None:
        if time.thread_time() > deadline:
            raise TimeoutError

    return check_time


def _values_in(step: Step) -> int:
    """Counts a step's marks and set-up points, with those of the rings that a set-up repeats."""
    if step.set_up is None:
        return len(step.marks)
    blue, red, empty, _, realms = step.set_up
    return len(step.marks) + len(blue + red + empty) + sum(len(realm.ring) for realm in realms)
