"""Who should have Blue, where no table says."""

from collections import Counter
from collections.abc import Iterable

from tournaments.formats.results import Meeting

MAX_IMBALANCE = 2


class Colours:
    def __init__(self, history: Iterable[Meeting]) -> None:
        """`history` is in the order of rounds. Only games that were played count."""
        self.extra_blues: Counter[int] = Counter()
        self._last: Counter[int] = Counter()
        for meeting in history:
            if meeting.result and meeting.result.was_played:
                for player, sign in zip(meeting.players, (1, -1), strict=True):
                    self.extra_blues[player] += sign
                    self._last[player] = sign

    def clash(self, one: int, other: int) -> int:
        """0 if both can have their due colour, 1 if not, and 2 if one would be far off."""
        a, b = self.extra_blues[one], self.extra_blues[other]
        if a * b > 0 and min(abs(a), abs(b)) >= MAX_IMBALANCE:
            return 2
        return int((a or self._last[one]) * (b or self._last[other]) > 0)

    def seat(self, higher: int, lower: int, board: int) -> tuple[int, int]:
        """Returns Blue and Red. With nothing to go by, the boards take turns."""
        first, second = ((self.extra_blues[each], self._last[each]) for each in (higher, lower))
        is_higher_blue = board % 2 == 0 if first == second else first < second
        return (higher, lower) if is_higher_blue else (lower, higher)
