"""The shapes of a tree in JSON, as `kropki.tree_json` writes them."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from kropki.colours import Colour
from kropki.marks import Shape
from kropki.options import Variant
from kropki.wire import MoveDetails, Realm, Score, StopDetails, Texts


class ShapeMark(TypedDict):
    point: str
    shape: Shape


class LabelMark(TypedDict):
    point: str
    label: str


class ArrowMark(TypedDict):
    point: str
    to: str


StepMark = ShapeMark | LabelMark | ArrowMark


class _Step(TypedDict):
    parent: int
    score: Score
    to_move: Colour
    comment: NotRequired[str]
    marks: NotRequired[list[StepMark]]
    left: NotRequired[int]
    spent: NotRequired[int]
    pools: NotRequired[list[Realm]]


class MoveStep(MoveDetails, _Step):
    """A dot, and the realms that it closes."""


class StopStep(StopDetails, _Step):
    as_recorded: NotRequired[bool]


class SetUpStep(Texts, _Step):
    """Dots put on the board or taken off it. Its `realms` are all that the board then has."""

    kind: Literal["set-up"]
    empty: str
    realms: list[Realm]


class EmptyStep(_Step):
    """The root, or a step that only holds a comment or marks."""

    kind: NotRequired[None]


StepJson = MoveStep | StopStep | SetUpStep | EmptyStep


class TreeJson(TypedDict):
    variant: Variant
    width: int
    height: int
    handicap: int
    instant_win: int
    set_up: Texts
    facts: dict[str, str]
    steps: list[StepJson]
