"""When to end a game by agreement and when to resign, judged from the network's estimates."""

from typing import NamedTuple

from kropki.computer.core.board import BLUE, OLD_STANDARD, final_lead
from kropki.computer.core.outcome import is_decided
from kropki.computer.search import Search

# Shares of the board. People count when the network still hands out 1% to 3% of it, and seldom
# more. In the middle of a game it hands out 4% to 12%. A new network may need new shares.
_SETTLED_SHARE = 0.005
_QUIET_SHARE = 0.033
_NEARLY_QUIET_SHARE = 0.038
_MIN_UNSETTLED_DOTS = 0.5
_MAX_NEUTRAL_SHARE = 0.55
_RESIGN_DEFICIT_SHARE = 0.05
_MIN_RESIGN_DEFICIT_DOTS = 10


class Evaluation(NamedTuple):
    """What the score and the search say of a position, for one player."""

    area: int
    neutral_points: int
    is_decided: bool
    unsettled: float
    """How many dots the network expects the two players still to gain, all over the board."""
    present_lead: float
    """The lead if the players agreed to end now: the count, or else the score."""
    expected_lead: float
    """The final lead if the game went on."""
    spread: float

    @classmethod
    def of(cls, search: Search, side: int) -> "Evaluation":
        board = search.board
        lead = search.move_infos()[0].lead
        return cls(
            area=int(board.width * board.height),
            neutral_points=int(board.free - board.pool_points),
            is_decided=is_decided(board)
            or (board.variant != OLD_STANDARD and board.free == board.pool_points),
            unsettled=float(abs(search.gains).sum()),
            present_lead=(final_lead(board) - search.komi) * (1 if side == BLUE else -1),
            expected_lead=lead if side == board.to_move else -lead,
            spread=search.spread,
        )

    @property
    def is_end_fair(self) -> bool:
        """Whether little is left to play for, and playing on promises no better result."""
        if self.is_decided:
            return True
        if self._is_early or not self._is_within(_NEARLY_QUIET_SHARE):
            return False
        if self.present_lead > 0 or self.expected_lead + self._luck < 0:
            return True
        is_quiet = self._is_within(_QUIET_SHARE)
        return is_quiet and self.present_lead >= self.expected_lead - self._tolerance

    @property
    def is_settled(self) -> bool:
        """Whether ending now would be fair to both players."""
        is_accurate = abs(self.present_lead - self.expected_lead) <= self._tolerance
        is_quiet = not self._is_early and self._is_within(_SETTLED_SHARE)
        return self.is_decided or (is_quiet and is_accurate)

    @property
    def is_hopeless(self) -> bool:
        """Whether the player is far behind, both now and after much luck."""
        deficit = max(_MIN_RESIGN_DEFICIT_DOTS, _RESIGN_DEFICIT_SHARE * self.area)
        upper_bound = max(self.present_lead, self.expected_lead + 3 * self.spread)
        return not self._is_early and upper_bound < -deficit

    @property
    def _is_early(self) -> bool:
        return self.neutral_points > _MAX_NEUTRAL_SHARE * self.area

    @property
    def _tolerance(self) -> float:
        return 0.5 + self.unsettled / 4

    @property
    def _luck(self) -> float:
        """The most that a quiet position is likely to give beyond the expected lead."""
        return min(2 * self.spread, self.unsettled)

    def _is_within(self, share: float) -> bool:
        """Whether no more than a share of the board is left to play for."""
        return self.unsettled <= max(_MIN_UNSETTLED_DOTS, share * self.area)
