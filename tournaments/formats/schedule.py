"""A whole tournament as a value, with its next round and its standings in any format."""

from collections import Counter
from dataclasses import dataclass

from tournaments.formats import divisions, knockout, round_robin, standings, swiss
from tournaments.formats.results import Format, Meeting
from tournaments.formats.standings import Row

_ALL_PLAY_ALL = (Format.ROUND_ROBIN, Format.GROUPS, Format.LEAGUE)


@dataclass(frozen=True)
class Schedule:
    format: Format
    groups: tuple[tuple[int, ...], ...]
    """The players of each group or division, or all as one, in the order of their seeds."""
    seeds: tuple[int, ...]
    history: tuple[Meeting, ...] = ()
    """In the order of rounds."""
    withdrawn: frozenset[int] = frozenset()
    swiss_rounds: int = 0
    is_double: bool = False
    games_per_match: int = 1

    @property
    def round(self) -> int:
        return self.history[-1].round if self.history else 0

    @property
    def fixed_rounds(self) -> int:
        """How many rounds are paired by tables, whatever their results."""
        sizes = map(len, self.groups) if self.format in _ALL_PLAY_ALL else ()
        return max(
            (round_robin.round_count(size, is_double=self.is_double) for size in sizes), default=0
        )

    def has_next_round(self) -> bool:
        """Cheap even in a Swiss, which it does not pair."""
        if self.format is Format.SWISS:
            return self.round < self.swiss_rounds and len(self.seeds) - len(self.withdrawn) > 1
        return bool(self.next_round())

    def next_round(self) -> list[Meeting]:
        """Returns no meeting if the tournament is over. An arena has no rounds to plan.

        Only a Swiss leaves out those who have withdrawn. Elsewhere they stay, and forfeit.
        """
        number = self.round + 1
        if number <= self.fixed_rounds:
            rounds = (
                round_robin.pair(group, number, is_double=self.is_double) for group in self.groups
            )
            return [meeting for meetings in rounds for meeting in meetings]
        if self.format is Format.SWISS:
            active = [player for player in self.seeds if player not in self.withdrawn]
            return swiss.pair(active, self.history, number) if self.has_next_round() else []
        if self.bracket():
            return knockout.next_round(self.seeds, self.history, number, self.games_per_match)
        if self.format is Format.GROUPS:
            return knockout.first_round(divisions.qualifiers(self.finishing_order()), number)
        return knockout.first_round(self.seeds, number) if self.format is Format.KNOCKOUT else []

    def bracket(self) -> list[list[knockout.Match]]:
        return knockout.bracket(self.seeds, self.history, self.games_per_match)

    def tables(self) -> list[list[Row]]:
        """One for each group or division, or else one of everybody."""
        is_swiss, is_knockout = self.format is Format.SWISS, self.format is Format.KNOCKOUT
        history = [each for each in self.history if is_knockout or not each.stage]
        return [
            standings.table(group, history, is_swiss=is_swiss, annulled=self._annulled(group))
            for group in self.groups
        ]

    def finishing_order(self) -> list[list[int]]:
        """Each table's players, best first, without those who have withdrawn."""
        return [
            [row.player for row in rows if row.player not in self.withdrawn]
            for rows in self.tables()
        ]

    def standings(self) -> list[Row]:
        """Everybody, best first: by division, or by how far they got in the bracket."""
        by_table = {
            row.player: (index, row) for index, rows in enumerate(self.tables()) for row in rows
        }
        rows = [row for _, row in by_table.values()]
        if self.format not in (Format.KNOCKOUT, Format.GROUPS):
            return standings.ranked(rows, lambda row: (-by_table[row.player][0], -row.place))
        reached: Counter[int] = Counter()
        for stage, matches in enumerate(self.bracket(), 1):
            for match in matches:
                for player in match.players:
                    reached[player] = stage + (player == match.winner)
        if self.format is Format.GROUPS:
            later = standings.points_by_player(each for each in self.history if each.stage)
            rows = [row._replace(points=row.points + later[row.player]) for row in rows]
        return standings.ranked(
            rows, lambda row: (reached[row.player], 0 if reached[row.player] else -row.place)
        )

    def _annulled(self, group: tuple[int, ...]) -> set[int]:
        """Who has left a round robin before playing half of their games."""
        if self.format not in _ALL_PLAY_ALL:
            return set()
        played = (
            each
            for each in self.history
            if each.result and each.result.was_played and not each.stage
        )
        games = Counter(player for each in played for player in each.players)
        scheduled = (len(group) - 1) * (1 + self.is_double)
        return {
            player for player in self.withdrawn.intersection(group) if 2 * games[player] < scheduled
        }
