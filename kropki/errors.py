"""One class for each way a move can be wrong. The socket protocol uses `code` as the reason."""

from typing import ClassVar

from kropki.grid import Point
from kropki.sentences import Sentence, gettext_noop


class IllegalMove(ValueError):
    code: ClassVar[str]
    template: ClassVar[str]

    def __init__(self, point: Point | None = None) -> None:
        super().__init__(point)
        self.point = point
        """Where the fault is, if it has a place."""

    @property
    def sentence(self) -> Sentence:
        if self.point is None:
            return Sentence(self.template)
        return Sentence(
            gettext_noop("%(fault)s See point %(column)d·%(row)d."),
            fault=Sentence(self.template),
            column=self.point.x + 1,
            row=self.point.y + 1,
        )

    def __str__(self) -> str:
        return str(self.sentence)


class GameOver(IllegalMove):
    code = "game-over"
    template = gettext_noop("The game is over.")


class OutOfTurn(IllegalMove):
    code = "out-of-turn"
    template = gettext_noop("It is not your turn.")


class BadNotation(IllegalMove):
    code = "bad-notation"
    template = gettext_noop(
        "A move is two letters for the dot, then a full stop and the dots of each ring."
    )


class OffBoard(IllegalMove):
    code = "off-board"
    template = gettext_noop("That point is not on the board.")


class PointTaken(IllegalMove):
    code = "point-taken"
    template = gettext_noop("That point already has a dot.")


class PointInRealm(IllegalMove):
    code = "point-in-realm"
    template = gettext_noop("That point is inside a realm.")


class RingNotClosed(IllegalMove):
    code = "ring-not-closed"
    template = gettext_noop("A ring must end on the dot that it started from.")


class RingNeedsOwnDots(IllegalMove):
    code = "ring-needs-own-dots"
    template = gettext_noop("A ring may use only your own live dots.")


class RingHasGap(IllegalMove):
    code = "ring-has-gap"
    template = gettext_noop("Each dot of a ring must be next to the one before it.")


class RingRepeatsDot(IllegalMove):
    code = "ring-repeats-dot"
    template = gettext_noop("A ring may use each dot only once.")


class RingCrossesItself(IllegalMove):
    code = "ring-crosses-itself"
    template = gettext_noop("A ring may not cross itself.")


class RingCutsRealm(IllegalMove):
    code = "ring-cuts-realm"
    template = gettext_noop("A ring may not pass through a realm.")


class RingCapturesNothing(IllegalMove):
    code = "ring-captures-nothing"
    template = gettext_noop("A ring must surround at least one live enemy dot.")


class RingSharesBorder(IllegalMove):
    code = "ring-shares-border"
    template = gettext_noop("A ring may share at most one dot with your realms inside it.")


class DotNotSurrounded(IllegalMove):
    code = "dot-not-surrounded"
    template = gettext_noop("There is no surrounded enemy dot at that point.")


class StopNotInRules(IllegalMove):
    code = "stop-not-in-rules"
    template = gettext_noop("STOP belongs to no-territory rules only.")


class AlreadyStopped(IllegalMove):
    code = "already-stopped"
    template = gettext_noop("You have already pressed STOP.")
