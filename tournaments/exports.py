"""Standings as the rows of a spreadsheet."""

from collections.abc import Iterator

from tournaments import teams
from tournaments.formats.results import Format
from tournaments.models import Tournament, schedule_of


def standings_rows(tournament: Tournament) -> Iterator[list[object]]:
    """A last column has the team, if the tournament has teams."""
    schedule = schedule_of(tournament)
    entries = tournament.entries.select_related("user").in_bulk()
    team_of = teams.name_by_entry(tournament, entries.values())
    strength = "buchholz" if tournament.format == Format.SWISS else "sonneborn_berger"
    scores = ("points", "direct", strength, "wins", "games")
    extra = ["team"] if tournament.has_teams else []
    yield ["place", "nick", "rating", "group", *scores, "status", "event", *extra]
    for row in schedule.standings():
        entry = entries[row.player]
        player = row.place, entry, entry.shown_rating, entry.group + 1
        numbers = (row.points, row.direct, row.strength, row.wins, row.games)
        status = "annulled" if row.is_annulled else entry.shown_status
        yield [*player, *numbers, status, tournament, *([team_of.get(entry.pk)] if extra else [])]


def team_rows(tournament: Tournament) -> Iterator[list[object]]:
    yield ["place", "team", "points", "players", "event"]
    for team in teams.teams_of(tournament, schedule_of(tournament)):
        yield [team.place, team.name, team.points, ", ".join(map(str, team.players)), tournament]
