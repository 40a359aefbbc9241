"""When to count and when to resign, judged from a search's ownership playouts."""

from typing import NamedTuple

from kropki.computer.core.board import BLUE, counted_lead
from kropki.computer.core.ownership import unsettled_points
from kropki.computer.search import Search

MIN_ENDING_PLAYOUTS = 64
"""With fewer ownership playouts, the computer neither proposes the count nor resigns."""

# Shares of the board. People count when the playouts still hand out about 1% of it, and seldom
# above 5%. In the middle of a game they hand out 10% to 30%.
_SETTLED_SHARE = 0.004
_QUIET_SHARE = 0.02
_NEARLY_QUIET_SHARE = 0.05
_MAX_NEUTRAL_SHARE = 0.55
_RESIGN_DEFICIT_SHARE = 0.05
_MIN_RESIGN_DEFICIT_DOTS = 10


class Evaluation(NamedTuple):
    """What the count and the ownership playouts say of a position, for one player."""

    area: int
    neutral_points: int
    unsettled: float
    """How many points the playouts hand to a player who lacks them now."""
    count_lead: int
    """The lead if the game were counted now."""
    expected_lead: float
    """The mean final lead if the game went on."""
    lead_stdev: float

    @classmethod
    def of(cls, search: Search, side: int) -> "Evaluation":
        board, sign = search.board, 1 if side == BLUE else -1
        return cls(
            area=int(board.width * board.height),
            neutral_points=int(board.free - board.pool_points),
            unsettled=unsettled_points(search.ownership, board),
            count_lead=sign * counted_lead(board),
            expected_lead=sign * search.blue_lead,
            lead_stdev=search.lead_stdev,
        )

    @property
    def is_count_fair(self) -> bool:
        """Whether little is left to play for, and playing on promises no better result."""
        if not self.neutral_points:
            return True
        if self._is_early or self.unsettled > _NEARLY_QUIET_SHARE * self.area:
            return False
        if self.count_lead > 0 or self.expected_lead + 2 * self.lead_stdev < 0:
            return True
        return (
            self.unsettled <= _QUIET_SHARE * self.area
            and self.count_lead >= self.expected_lead - self._tolerance
        )

    @property
    def is_settled(self) -> bool:
        """Whether the count would be fair to both players."""
        if not self.neutral_points:
            return True
        is_accurate = abs(self.count_lead - self.expected_lead) <= self._tolerance
        return not self._is_early and self.unsettled <= _SETTLED_SHARE * self.area and is_accurate

    @property
    def is_hopeless(self) -> bool:
        """Whether the player is far behind, by the count and even by a very lucky playout."""
        deficit = max(_MIN_RESIGN_DEFICIT_DOTS, _RESIGN_DEFICIT_SHARE * self.area)
        upper_bound = max(self.count_lead, self.expected_lead + 3 * self.lead_stdev)
        return not self._is_early and upper_bound < -deficit

    @property
    def _is_early(self) -> bool:
        return self.neutral_points > _MAX_NEUTRAL_SHARE * self.area

    @property
    def _tolerance(self) -> float:
        return 0.5 + self.lead_stdev / 2
