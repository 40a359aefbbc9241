"""Who should have Blue, where no table says. The limits are those of FIDE's C.04.1."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tournaments.formats.results import Meeting

MAX_IMBALANCE = 2
_MILD, _STRONG, _ABSOLUTE = 1, 2, 3


class ColourHistory(NamedTuple):
    """What matters of a player's colours, with Blue as 1 and Red as -1. Only played games count."""

    extra_blues: int = 0
    before_last: int = 0
    last: int = 0

    def after(self, meeting: Meeting, player: int) -> "ColourHistory":
        if not meeting.was_played:
            return self
        sign = 1 if player == meeting.blue else -1
        return ColourHistory(self.extra_blues + sign, self.last, sign)

    @property
    def preference(self) -> int:
        """How much the player is due Blue or, below 0, Red."""
        if abs(self.extra_blues) >= MAX_IMBALANCE:
            return -self.extra_blues * _ABSOLUTE
        if self.before_last == self.last:
            return -self.last * _ABSOLUTE
        return -self.extra_blues * _STRONG or -self.last * _MILD


def clash(one: int, other: int) -> int:
    """Of two preferences: 0 if both can be met, 1 if not, and 2 if one would go past a limit."""
    return 0 if one * other <= 0 else 1 + (min(abs(one), abs(other)) >= _ABSOLUTE)


def seat(
    higher: int, lower: int, board: int, histories: Mapping[int, ColourHistory]
) -> tuple[int, int]:
    """Returns Blue and Red. With nothing to go by, the boards take turns."""
    first, second = (
        (histories[each].preference, -histories[each].last) for each in (higher, lower)
    )
    is_higher_blue = board % 2 == 0 if first == second else first > second
    return (higher, lower) if is_higher_blue else (lower, higher)


def histories_of(history: Iterable[Meeting]) -> defaultdict[int, ColourHistory]:
    """`history` is in the order of rounds."""
    found: defaultdict[int, ColourHistory] = defaultdict(ColourHistory)
    for meeting in history:
        for player in meeting.players:
            found[player] = found[player].after(meeting, player)
    return found
