"""Standings as CSV, and a link as a QR code."""

import csv
from io import StringIO

import segno
from django.utils.safestring import SafeString

from tournaments.formats.results import Format
from tournaments.models import Tournament, schedule_of

# A spreadsheet may take a cell that begins so for a formula.
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


def standings_csv(tournament: Tournament) -> bytes:
    entries, output = tournament.entries.select_related("user").in_bulk(), StringIO()
    strength = "buchholz" if tournament.format == Format.SWISS else "sonneborn_berger"
    writer = csv.writer(output)
    scores = ("points", "direct", strength, "wins", "games")
    writer.writerow(["place", "nick", "rating", "group", *scores, "status", "event"])
    for row in schedule_of(tournament).standings():
        entry = entries[row.player]
        player = (_as_text(entry), entry.rating, entry.group + 1)
        numbers = map("{:g}".format, (row.points, row.direct, row.strength, row.wins, row.games))
        status = "annulled" if row.is_annulled else entry.shown_status
        writer.writerow([row.place, *player, *numbers, status, _as_text(tournament)])
    # With the mark, Excel reads it as UTF-8.
    return output.getvalue().encode("utf-8-sig")


def qr_code(link: str) -> SafeString:
    return SafeString(
        segno.make_qr(link).svg_inline(omitsize=True, light="#fff", svgclass="qr-code")
    )


def _as_text(value: object) -> str:
    """Semicolons too, since a spreadsheet may split a line by those, and start a cell after one."""
    parts = str(value).split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(_FORMULA_SIGNS) else part for part in parts
    )
