"""When to count and when to resign, judged from a search's forecast."""

from typing import NamedTuple

from kropki.computer.core.board import BLUE, counted_lead
from kropki.computer.core.forecast import unrest
from kropki.computer.search import Search

PLAYOUTS_TO_BE_SURE = 64

# Shares of the board. People count when the playouts still hand out about 1% of it, and seldom
# above 5%. In the middle of a game they hand out 10% to 30%.
_SETTLED = 0.004
_QUIET = 0.02
_NEARLY_QUIET = 0.05
_MOST_NEUTRAL = 0.55
_HOPELESS_DEFICIT = 0.05
_LEAST_HOPELESS_DEFICIT = 10


class Outlook(NamedTuple):
    """A position as one player sees it."""

    area: int
    neutral_points: int
    in_play: float
    """How many points the playouts hand to a player who lacks them now."""
    counted: int
    """The lead if the game were counted now."""
    expected: float
    """The lead if it went on."""
    spread: float

    @classmethod
    def of(cls, search: Search, side: int) -> "Outlook":
        board, sign = search.board, 1 if side == BLUE else -1
        return cls(
            area=int(board.width * board.height),
            neutral_points=int(board.free - board.room),
            in_play=unrest(search.forecast, board),
            counted=sign * counted_lead(board),
            expected=sign * search.blue_lead,
            spread=search.spread,
        )

    @property
    def is_count_fair(self) -> bool:
        """Whether little is left to play for, and playing on promises no better result."""
        if not self.neutral_points:
            return True
        if self._is_early or self.in_play > _NEARLY_QUIET * self.area:
            return False
        if self.counted > 0 or self.expected + 2 * self.spread < 0:
            return True
        return self.in_play <= _QUIET * self.area and self.counted >= self.expected - self._noise

    @property
    def is_settled(self) -> bool:
        """Whether the count would be fair to both players."""
        if not self.neutral_points:
            return True
        is_right = abs(self.counted - self.expected) <= self._noise
        return not self._is_early and self.in_play <= _SETTLED * self.area and is_right

    @property
    def is_hopeless(self) -> bool:
        deficit = max(_LEAST_HOPELESS_DEFICIT, _HOPELESS_DEFICIT * self.area)
        best_hope = max(self.counted, self.expected + 3 * self.spread)
        return not self._is_early and best_hope < -deficit

    @property
    def _is_early(self) -> bool:
        return self.neutral_points > _MOST_NEUTRAL * self.area

    @property
    def _noise(self) -> float:
        return 0.5 + self.spread / 2
