"""Standings as the rows of a spreadsheet."""

from collections.abc import Iterator

from tournaments.formats.results import Format
from tournaments.models import Tournament, schedule_of


def standings_rows(tournament: Tournament) -> Iterator[list[object]]:
    entries = tournament.entries.select_related("user").in_bulk()
    strength = "buchholz" if tournament.format == Format.SWISS else "sonneborn_berger"
    scores = ("points", "direct", strength, "wins", "games")
    yield ["place", "nick", "rating", "group", *scores, "status", "event"]
    for row in schedule_of(tournament).standings():
        entry = entries[row.player]
        numbers = (row.points, row.direct, row.strength, row.wins, row.games)
        status = "annulled" if row.is_annulled else entry.shown_status
        yield [row.place, entry, entry.rating, entry.group + 1, *numbers, status, tournament]
