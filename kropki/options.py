"""The options of a game (C7)."""

from dataclasses import dataclass
from enum import StrEnum

from kropki.colours import BLUE, RED, Colour

SIDES = range(5, 53)
HANDICAPS = range(2, 10)
MIN_SIDE_FOR_FOUR_CROSSES = 7


class Variant(StrEnum):
    TERRITORY = "territory"
    NO_TERRITORY = "no-territory"
    OLD_STANDARD = "old-standard"


class Start(StrEnum):
    EMPTY = "empty"
    CROSS = "cross"
    TWO_CROSSES = "two-crosses"
    THREE_CROSSES = "three-crosses"
    FOUR_CROSSES = "four-crosses"


_START_DOTS = {
    Start.EMPTY: 0,
    Start.CROSS: 4,
    Start.TWO_CROSSES: 8,
    Start.THREE_CROSSES: 8,
    Start.FOUR_CROSSES: 16,
}


class BadOptions(ValueError):
    """Options with which no game can start."""


class NoRoomForCrosses(BadOptions):
    pass


class NoRoomForHandicap(BadOptions):
    pass


@dataclass(frozen=True, slots=True)
class Options:
    variant: Variant = Variant.TERRITORY
    width: int = 20
    height: int = 20
    start: Start = Start.EMPTY
    handicap: int = 0
    instant_win: int = 0
    """The lead that wins at once, or 0."""

    def __post_init__(self) -> None:
        # The engine compares these by identity, so their plain names must not get through.
        object.__setattr__(self, "variant", Variant(self.variant))
        object.__setattr__(self, "start", Start(self.start))
        if self.width not in SIDES or self.height not in SIDES:
            raise BadOptions(f"A board has {SIDES[0]} to {SIDES[-1]} points a side.")
        if self.handicap and self.handicap not in HANDICAPS:
            raise BadOptions(f"A handicap is {HANDICAPS[0]} to {HANDICAPS[-1]} dots.")
        if self.instant_win < 0:
            raise BadOptions("The lead for an instant win cannot be negative.")
        min_side = MIN_SIDE_FOR_FOUR_CROSSES
        if self.start is Start.FOUR_CROSSES and min(self.width, self.height) < min_side:
            raise NoRoomForCrosses(f"Four crosses need at least {min_side} points a side.")
        if _START_DOTS[self.start] + self.handicap > (self.width - 2) * (self.height - 2):
            raise NoRoomForHandicap("The board is too small for this start and handicap.")

    @property
    def first_to_move(self) -> Colour:
        return RED if self.handicap else BLUE
