"""A player's running totals, which are all that an arena needs of their results."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from tournaments.formats.colours import ColourHistory
from tournaments.formats.results import Meeting


@dataclass
class Tally:
    points: float = 0
    wins: int = 0
    games: int = 0
    has_forfeited: bool = False
    scores: dict[int, float] = field(default_factory=dict)
    """The points against each opponent, for the tie-breaks."""
    last_opponent: int | None = None
    colours: ColourHistory = field(default_factory=ColourHistory)

    def add(self, meeting: Meeting, player: int) -> None:
        """Counts the player's latest meeting, unless it is a bye or is undecided."""
        if not meeting.result or (opponent := meeting.opponent_of(player)) is None:
            return
        points, was_played = meeting.points_of(player), meeting.was_played
        self.points += points
        self.wins += was_played and points == 1
        self.games += was_played
        self.has_forfeited |= meeting.is_forfeited_by(player)
        self.scores[opponent] = self.scores.get(opponent, 0) + points
        self.last_opponent, self.colours = opponent, self.colours.after(meeting, player)


def tallies_of(history: Iterable[Meeting]) -> defaultdict[int, Tally]:
    """`history` is in the order of rounds."""
    tallies: defaultdict[int, Tally] = defaultdict(Tally)
    for meeting in history:
        for player in meeting.players:
            tallies[player].add(meeting, player)
    return tallies
