"""What a puzzle asks for. Blue is always the solver, and moves first."""

from enum import StrEnum
from typing import NamedTuple

from kropki.grid import Point
from kropki.options import Variant
from kropki.sentences import Sentence, gettext_noop


class GoalKind(StrEnum):
    CAPTURE = "capture"
    """Capture the target within `moves`."""
    CONNECT = "connect"
    """Within `moves`, join the target to the edge by rows and columns, through dots and realms."""
    SAVE = "save"
    """Make one move, after which Red cannot capture the target within `amount` moves."""
    LEAD = "lead"
    """Make one move, and lead by `amount` or more after any reply."""
    STOP = "stop"
    """Press STOP if it loses no dot. Otherwise make a move after which it loses none."""

    @property
    def variant(self) -> Variant:
        """The rules. Old standard leaves a fight no choice but where to put the dot."""
        return _VARIANTS.get(self, Variant.OLD_STANDARD)


_VARIANTS = {GoalKind.LEAD: Variant.TERRITORY, GoalKind.STOP: Variant.NO_TERRITORY}
_SENTENCES = {
    GoalKind.CAPTURE: gettext_noop("Capture the marked group within %(moves)d moves."),
    GoalKind.CONNECT: gettext_noop(
        "Join the marked group to the edge, by rows and columns, within %(moves)d moves."
    ),
    GoalKind.SAVE: gettext_noop(
        "Make one move, so that Red cannot capture the marked group within %(amount)d moves."
    ),
    GoalKind.LEAD: gettext_noop(
        "Close with one move, so that you lead by at least %(amount)d after any reply."
    ),
    GoalKind.STOP: gettext_noop(
        "Press STOP if that loses no dot, or else make one move after which it loses none."
    ),
}
_ONE_MOVE_SENTENCES = _SENTENCES | {
    GoalKind.CAPTURE: gettext_noop("Capture the marked group with one move."),
    GoalKind.CONNECT: gettext_noop(
        "Join the marked group to the edge, by rows and columns, with one move."
    ),
}


class Goal(NamedTuple):
    kind: GoalKind
    moves: int = 1
    """The most moves that Blue may make."""
    target: tuple[Point, ...] = ()
    """The marked group, in reading order: dots of one colour, joined by rows and columns."""
    amount: int = 0

    @property
    def sentence(self) -> Sentence:
        templates = _ONE_MOVE_SENTENCES if self.moves == 1 else _SENTENCES
        return Sentence(templates[self.kind], moves=self.moves, amount=self.amount)
