"""A whole tournament as a value, with its next round and its standings in any format."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from tournaments.formats import divisions, knockout, round_robin, standings, swiss, team_match
from tournaments.formats.results import Format, Meeting
from tournaments.formats.standings import Row
from tournaments.formats.tallies import Tally, tallies_of

ALL_PLAY_ALL = (Format.ROUND_ROBIN, Format.GROUPS, Format.LEAGUE)
_WITH_BRACKET = (Format.KNOCKOUT, Format.GROUPS)


@dataclass(frozen=True)
class Schedule:
    format: Format
    groups: tuple[tuple[int, ...], ...]
    """The players of each group, division or team, or all as one, in the order of their seeds."""
    seeds: tuple[int, ...]
    history: tuple[Meeting, ...] = ()
    """In the order of rounds."""
    withdrawn: frozenset[int] = frozenset()
    """Who plays no more, for whatever reason."""
    swiss_rounds: int = 0
    is_double: bool = False
    games_per_match: int = 1
    boards: int | None = None
    """The most that a team match has."""
    removed: frozenset[int] = frozenset()
    cheaters: frozenset[int] = frozenset()
    """Whose games staff have annulled."""
    is_finished: bool = False
    awarded: Mapping[int, int | None] | None = None
    """The places that were given at the end. They stand, even if the tie-breaks change later."""
    tallies: Mapping[int, Tally] | None = None
    """Each player's, in place of a `history` that may be long, as an arena's is."""

    @property
    def disqualified(self) -> frozenset[int]:
        return self.removed | self.cheaters

    @property
    def round(self) -> int:
        return self.history[-1].round if self.history else 0

    @property
    def fixed_rounds(self) -> int:
        """How many rounds are paired by tables, whatever their results."""
        if self.format is Format.TEAM_MATCH:
            return 1 + self.is_double
        sizes = map(len, self.groups) if self.format in ALL_PLAY_ALL else ()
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
        if self.format is Format.TEAM_MATCH and number <= self.fixed_rounds:
            if self.history:
                return team_match.second_round(self.history)
            return team_match.first_round(self.groups[0], self.groups[1], self.boards)
        if number <= self.fixed_rounds:
            rounds = (
                round_robin.pair(group, number, self.history, is_double=self.is_double)
                for group in self.groups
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

    def placed(self) -> set[int]:
        """Who has a place: whoever has played a game, and is neither disqualified nor annulled.

        Until the end, so has a player who is still in and has yet to miss a game.
        """
        tallies = tallies_of(self.history) if self.tallies is None else self.tallies
        played = {player for player, tally in tallies.items() if tally.games}
        absent = {player for player, tally in tallies.items() if tally.has_forfeited}
        waiting = set() if self.is_finished else set(self.seeds) - absent - self.withdrawn
        return (played | waiting) - self.disqualified - self._annulled()

    def tables(self) -> list[list[Row]]:
        """One for each group or division, or else one of everybody."""
        if self.tallies:
            rows = standings.table_of_tallies(self.seeds, self.tallies, self.placed())
            return [self._as_awarded(rows)]
        history = [
            each for each in self.history if self.format is Format.KNOCKOUT or not each.stage
        ]
        annulled, unplaced = self._annulled(), set(self.seeds) - self.placed()
        tables = [
            standings.table(
                group,
                history,
                is_swiss=self.format is Format.SWISS,
                annulled=annulled,
                unplaced=unplaced,
            )
            for group in ([self.seeds] if self.format is Format.TEAM_MATCH else self.groups)
        ]
        return tables if self.format in _WITH_BRACKET else [*map(self._as_awarded, tables)]

    def finishing_order(self) -> list[list[int]]:
        """Who in each table can go on, to a bracket or to a higher division, best first."""
        contenders = replace(self, is_finished=False).placed() - self.withdrawn
        return [[row.player for row in rows if row.player in contenders] for rows in self.tables()]

    def standings(self) -> list[Row]:
        """Everybody, best first: by division, or by how far they got in the bracket."""
        tables = self.tables()
        rows = [row for table in tables for row in table]
        placed = {row.player for row in rows if row.place}
        if self.format not in _WITH_BRACKET:
            division = {row.player: index for index, table in enumerate(tables) for row in table}
            return standings.ranked(
                rows, lambda row: (-division[row.player], -(row.place or 0)), placed
            )
        if self.format is Format.GROUPS:
            later = standings.points_by_player(each for each in self.history if each.stage)
            rows = [row._replace(points=row.points + later[row.player]) for row in rows]
        reached = knockout.reached(self.bracket(), self.history)

        def merit(row: Row) -> tuple[int, int]:
            return reached[row.player], 0 if reached[row.player] else -(row.place or 0)

        return self._as_awarded(standings.ranked(rows, merit, placed))

    def next_season(self, promotions: int) -> list[list[int]]:
        """The divisions that a league's players have earned, without those who have gone."""
        gone = self.withdrawn | self.disqualified
        tables, contenders = self.tables(), self.finishing_order()
        can_go_on = {player for players in contenders for player in players}

        def safety(row: Row) -> tuple[bool, bool, bool]:
            # A contender with no place came to every game, and no opponent did.
            is_contender = row.player in can_go_on
            return row.player not in gone, is_contender, is_contender and not row.place

        safest_first = [
            [row.player for row in sorted(rows, key=safety, reverse=True)] for rows in tables
        ]
        later = divisions.after_season(safest_first, contenders, promotions)
        return [[player for player in players if player not in gone] for players in later]

    def _as_awarded(self, rows: list[Row]) -> list[Row]:
        if self.awarded is None:
            return rows
        rows = [row._replace(place=self.awarded.get(row.player)) for row in rows]
        return sorted(rows, key=lambda row: (row.place is None, row.place))

    def _annulled(self) -> set[int]:
        """Whose games count for nobody in a round robin: a cheater's, or an early leaver's."""
        if self.format not in ALL_PLAY_ALL:
            return set()
        played = (each for each in self.history if each.was_played and not each.stage)
        games = Counter(player for each in played for player in each.players)
        return set(self.cheaters) | {
            player
            for group in self.groups
            for player in self.withdrawn.intersection(group)
            if 2 * games[player] < (len(group) - 1) * (1 + self.is_double)
        }
