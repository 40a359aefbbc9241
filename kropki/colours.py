"""The two sides, and values that come one for each."""

from __future__ import annotations

from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Colour(StrEnum):
    BLUE = "blue"
    RED = "red"

    @property
    def opponent(self) -> Colour:
        return RED if self is BLUE else BLUE


BLUE = Colour.BLUE
RED = Colour.RED


class ByColour(NamedTuple, Generic[T]):
    blue: T
    red: T

    def of(self, colour: Colour) -> T:
        return self.blue if colour is BLUE else self.red

    def having(self, colour: Colour, value: T) -> ByColour[T]:
        """Returns a copy with one colour's value replaced."""
        return ByColour(value, self.red) if colour is BLUE else ByColour(self.blue, value)


class Score(NamedTuple):
    """The enemy dots that each player holds (C4)."""

    blue: int
    red: int

    @property
    def lead(self) -> int:
        """Blue's lead, which is negative when Red is ahead."""
        return self.blue - self.red
