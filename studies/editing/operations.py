"""What a study's page may send. A child process imports this, without models."""

from typing import Annotated, Literal

from pydantic import Field

from games.play.choice import Choice
from kropki.position import Position, SetUpChange, Turn
from runtime.json_input import Count, Id, StrictModel, at_most
from studies.drafts import MAX_LINE_BYTES, Comment, DraftMarks, DraftStep
from studies.limits import MAX_OPERATIONS, MAX_STEPS, MAX_STEPS_AT_ONCE

Key = Id
"""A node's. The page chooses it, so that later operations can name it before it is stored."""


class KeyedStep(DraftStep):
    key: Key
    is_right: bool = False
    choice: Choice | None = None
    """For a move that was made with no connection, so that no realm of it is known yet."""

    def judged(self, position: Position) -> Turn | SetUpChange | None:
        if self.choice:
            return self.choice.judged(position.with_mover(self.colour), self.colour)
        return super().judged(position)


class _Operation(StrictModel):
    id: Annotated[str, Field(max_length=64, pattern=r"^[\w-]+$")]


class _OfNode(_Operation):
    chapter: Id
    node: Key


class Add(_OfNode):
    """Adds steps after a node. A step's `parent` is an index among them, or -1 for the node."""

    type: Literal["add"]
    steps: Annotated[list[KeyedStep], at_most(MAX_STEPS_AT_ONCE, least=1)]


class Extent(StrictModel):
    steps: Count
    annotated: Count


class Remove(_OfNode):
    type: Literal["remove"]
    extent: Extent | None = None
    """For undoing: the branch is removed only if it holds no more than this."""


class Correct(_OfNode):
    """Replaces a node's step. Those after it are judged again, and stay where they are legal."""

    type: Literal["correct"]
    was: Annotated[str, Field(max_length=MAX_LINE_BYTES)]
    step: KeyedStep
    later: Annotated[list[KeyedStep], at_most(MAX_STEPS_AT_ONCE)] = []
    """For undoing: what the later nodes held, in case they have lost their move or a realm."""


class Place(StrictModel):
    node: Key
    index: Count


class Reorder(_Operation):
    """Gives each node another place among its parent's children."""

    type: Literal["reorder"]
    chapter: Id
    places: Annotated[list[Place], at_most(MAX_STEPS)]


class SetComment(_OfNode):
    type: Literal["comment"]
    text: Comment
    was: Comment


class ChangeMarks(_OfNode):
    """It names only the marks that change, so that two people can mark one position at once."""

    type: Literal["marks"]
    add: DraftMarks
    remove: DraftMarks


class Accept(_OfNode):
    """Says whether a variation is a right answer in an exercise too."""

    type: Literal["accept"]
    is_right: bool


class Show(_OfNode):
    type: Literal["show"]


class SetExercise(_Operation):
    type: Literal["exercise"]
    chapter: Id
    node: Key | None


class HandOver(_Operation):
    """With no nick, it ends the presentation."""

    type: Literal["hand-over"]
    nick: Annotated[str, Field(max_length=100)] | None


TreeOperation = Add | Remove | Correct | Reorder | SetComment | ChangeMarks | Accept
StudyOperation = TreeOperation | Show | SetExercise | HandOver


class Batch(StrictModel):
    user: Count
    """Whose page made them. They are not applied as whoever has logged in since."""
    operations: Annotated[
        list[Annotated[StudyOperation, Field(discriminator="type")]], at_most(MAX_OPERATIONS)
    ]
