"""Lays out a tournament's tables and bracket, and cuts the long ones into pages."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from django.utils.translation import gettext as _

from tournaments import labels
from tournaments.formats.knockout import Match
from tournaments.formats.results import Format, Result
from tournaments.formats.schedule import ALL_PLAY_ALL, Schedule
from tournaments.formats.standings import Row
from tournaments.models import Entry, Tournament

T = TypeVar("T")

PAGE_SIZE = 30
"""The largest round robin fits on one page."""
MAX_MATCHES = 16
"""In one column of a bracket."""
PODIUM_PLACES = 3

Table = tuple[int, Sequence[Row]]
"""The number of a group or division, from 1, and its rows on one page."""
Stage = tuple[int, Sequence[Match]]
"""How many matches a stage has, and those of them that are shown."""
Side = tuple[Entry, str, bool]
"""A player of a match, their points, and whether they won it."""
Score = tuple[str, str | None]
"""A player's result in one game, for a cell of a crosstable, and the game's id."""


class Line(NamedTuple):
    entry: Entry
    row: Row
    cells: list[list[Score] | None]
    """A cell for each opponent in the table's order, and None for the player themselves."""
    move: str = ""
    """In a league: "up" or "down" for next season, as things stand."""


def pages_of(items: Sequence[T], size: int = PAGE_SIZE) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def table_pages(schedule: Schedule) -> list[list[Table]]:
    """A crosstable is never cut, and small ones share a page."""
    if schedule.format in (Format.KNOCKOUT, Format.TEAM_MATCH) or not schedule.seeds:
        return []
    tables = schedule.tables()
    if schedule.format not in ALL_PLAY_ALL:
        return [[(1, rows)] for rows in pages_of(tables[0])]
    pages: list[list[Table]] = []
    for table in enumerate(tables, 1):
        if not pages or sum(len(rows) for _number, rows in (*pages[-1], table)) > PAGE_SIZE:
            pages.append([])
        pages[-1].append(table)
    return pages


def bracket_pages(schedule: Schedule) -> tuple[list[Stage], list[list[Stage]]]:
    """The last stages whole, and the earlier ones in branches that each fill a page."""
    stages: list[Stage] = [(len(matches), matches) for matches in schedule.bracket()]
    early = [stage for stage in stages if stage[0] > MAX_MATCHES]
    count = early[0][0] // MAX_MATCHES if early else 0
    return stages[len(early) :], [
        [(size, pages_of(matches, size // count)[index]) for size, matches in early]
        for index in range(count)
    ]


def titled_tables(
    tournament: Tournament, schedule: Schedule, tables: list[Table], entries: Mapping[int, Entry]
) -> list[tuple[str, list[Line]]]:
    is_crossed = schedule.format in ALL_PLAY_ALL
    scores = _scores(tournament, entries if is_crossed else ())
    moves = _league_moves(tournament, schedule)
    titles = {Format.GROUPS: _("Group %(number)d"), Format.LEAGUE: _("Division %(number)d")}

    def line(row: Row, rivals: Sequence[Row]) -> Line:
        cells = [None if each is row else scores[row.player, each.player] for each in rivals]
        return Line(entries[row.player], row, cells, moves.get(row.player, ""))

    return [
        (
            titles.get(schedule.format, _("Standings")) % {"number": number},
            [line(row, rows if is_crossed else ()) for row in rows if row.player in entries],
        )
        for number, rows in tables
    ]


def _scores(
    tournament: Tournament, players: Iterable[int]
) -> defaultdict[tuple[int, int | None], list[Score]]:
    scores: defaultdict[tuple[int, int | None], list[Score]] = defaultdict(list)
    pairings = tournament.pairings.filter(stage=0, blue__in=list(players)).order_by("round", "pk")
    columns = "blue", "red", "result", "game", "blue__pupil_number", "red__pupil_number"
    for blue, red, result, played_id, *pupil_numbers in pairings.values_list(*columns):
        if red and (result or played_id):
            game_id = None if any(pupil_numbers) else played_id
            score = str(labels.SCORES[Result(result)]) if result else "…"
            scores[blue, red].append((score[0], game_id))
            scores[red, blue].append((score[-1], game_id))
    return scores


def _league_moves(tournament: Tournament, schedule: Schedule) -> dict[int, str]:
    if schedule.format is not Format.LEAGUE:
        return {}
    now = {player: number for number, group in enumerate(schedule.groups) for player in group}
    return {
        player: "up" if number < now[player] else "down"
        for number, players in enumerate(schedule.next_season(tournament.promotions))
        for player in players
        if number != now[player]
    }


def titled_stages(
    stages: list[Stage], entries: Mapping[int, Entry]
) -> list[tuple[str, list[list[Side]]]]:
    names = {1: _("Final"), 2: _("Semi-finals"), 4: _("Quarter-finals")}
    return [
        (
            names.get(size) or _("Last %(players)d") % {"players": 2 * size},
            [_sides(match, entries) for match in matches],
        )
        for size, matches in stages
    ]


def _sides(match: Match, entries: Mapping[int, Entry]) -> list[Side]:
    is_bye = len(match.players) == 1
    scores = [str(labels.SCORES[Result.BYE])] if is_bye else map(labels.points, match.points)
    return [
        (entries[player], score, player == match.earned_by)
        for player, score in zip(match.players, scores, strict=True)
        if player in entries
    ]
