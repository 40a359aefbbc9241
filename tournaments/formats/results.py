"""The words that all formats share. A player is a number."""

from enum import StrEnum
from typing import NamedTuple


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"
    KNOCKOUT = "knockout"
    GROUPS = "groups"
    ARENA = "arena"
    LEAGUE = "league"
    TEAM_MATCH = "team-match"


class Result(StrEnum):
    BLUE = "1-0"
    RED = "0-1"
    DRAW = "1/2-1/2"
    BLUE_BY_FORFEIT = "+/-"
    RED_BY_FORFEIT = "-/+"
    BOTH_FORFEIT = "-/-"
    BYE = "bye"

    @property
    def was_played(self) -> bool:
        return self in (Result.BLUE, Result.RED, Result.DRAW)

    @classmethod
    def by_forfeit(cls, blue_came: bool, red_came: bool) -> "Result":
        if blue_came == red_came:
            return cls.BOTH_FORFEIT
        return cls.BLUE_BY_FORFEIT if blue_came else cls.RED_BY_FORFEIT


_POINTS = {
    Result.BLUE: (1, 0),
    Result.BLUE_BY_FORFEIT: (1, 0),
    Result.RED: (0, 1),
    Result.RED_BY_FORFEIT: (0, 1),
    Result.DRAW: (0.5, 0.5),
}


class Meeting(NamedTuple):
    """Two players' game in a round, or with no `red` a bye."""

    round: int
    blue: int
    red: int | None
    result: Result | None = None
    stage: int = 0
    """In a knockout, from 1 up to the final. Otherwise 0."""
    slot: int = 0
    """In a knockout, the match's place in its stage, from the top. In a team match, the board."""

    @classmethod
    def from_row(
        cls, number: int, blue: int, red: int | None, result: str, stage: int, slot: int
    ) -> "Meeting":
        """From its fields as they are stored, where no result is an empty one."""
        return cls(number, blue, red, Result(result) if result else None, stage, slot)

    @property
    def players(self) -> tuple[int, ...]:
        return (self.blue,) if self.red is None else (self.blue, self.red)

    @property
    def was_played(self) -> bool:
        return self.result is not None and self.result.was_played

    def opponent_of(self, player: int) -> int | None:
        return self.red if player == self.blue else self.blue

    def reversed(self) -> "Meeting":
        """With the colours swapped."""
        return self if self.red is None else self._replace(blue=self.red, red=self.blue)

    def points_of(self, player: int) -> float:
        """A bye gives none here, since what it is worth depends on the format."""
        return _POINTS[self.result][player != self.blue] if self.result in _POINTS else 0

    def is_forfeited_by(self, player: int) -> bool:
        own = Result.RED_BY_FORFEIT if player == self.blue else Result.BLUE_BY_FORFEIT
        return self.result in (own, Result.BOTH_FORFEIT)


def bye(round_number: int, player: int, stage: int = 0, slot: int = 0) -> Meeting:
    return Meeting(round_number, player, None, Result.BYE, stage, slot)
