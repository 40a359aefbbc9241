"""Standings as CSV, the calendar as iCalendar, and a link as a QR code."""

import csv
from datetime import datetime, timedelta
from io import StringIO

import segno
from django.db.models import Count, Max, Q, QuerySet
from django.utils.safestring import SafeString
from icalendar import STATUS, Calendar, Event, Timezone

from accounts.models import SiteSettings
from games import labels as game_labels
from tournaments import labels
from tournaments.formats.results import Format
from tournaments.models import State, Tournament

# A spreadsheet may take a cell that begins so for a formula.
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")
_ASSUMED_LENGTH = timedelta(hours=2)


def standings_csv(tournament: Tournament) -> bytes:
    entries, output = tournament.entries.select_related("user").in_bulk(), StringIO()
    strength = "buchholz" if tournament.format == Format.SWISS else "sonneborn_berger"
    writer = csv.writer(output)
    scores = ("points", "direct", strength, "wins", "games")
    writer.writerow(["place", "nick", "rating", "group", *scores, "status", "event"])
    for row in tournament.schedule().standings():
        entry = entries[row.player]
        player = (_as_text(entry), entry.rating, entry.group + 1)
        numbers = map("{:g}".format, (row.points, row.direct, row.strength, row.wins, row.games))
        status = "annulled" if row.is_annulled else entry.shown_status
        writer.writerow([row.place, *player, *numbers, status, _as_text(tournament)])
    # With the mark, Excel reads it as UTF-8.
    return output.getvalue().encode("utf-8-sig")


def calendar(tournaments: QuerySet[Tournament], site_url: str) -> bytes:
    feed = Calendar({"prodid": "-//Kropki//Tournaments//EN", "version": "2.0"})
    feed.add("x-wr-calname", str(SiteSettings.current()))
    # A line of the log about one player or one game revises nothing in a calendar.
    revises = Q(log__subject=None, log__pairing=None) & ~Q(log__kind="created")
    for tournament in tournaments.annotate(
        revisions=Count("log", filter=revises), revised_at=Max("log__made_at", filter=revises)
    ):
        if tournament.starts_at is None:
            continue
        url = site_url + tournament.get_absolute_url()
        about = [str(labels.FORMATS[Format(tournament.format)]), *game_labels.terms(tournament)]
        component = Event.new(
            uid=url,
            url=url,
            sequence=tournament.revisions,
            # In a calendar with no METHOD, it is the time of the last revision (RFC 5545, 3.8.7.2).
            stamp=tournament.revised_at or tournament.created_at,
            start=tournament.starts_at,
            end=_end_of(tournament, tournament.starts_at),
            summary=str(tournament),
            description=f"{' · '.join(about)}\n{url}",
            status=STATUS.CANCELLED if tournament.state == State.CANCELLED else STATUS.CONFIRMED,
        )
        feed.add_component(component)
    if not feed.subcomponents:
        # A calendar must hold a component (RFC 5545, 3.6), and this one shows nothing.
        feed.add_component(Timezone.from_tzid("UTC"))
    return bytes(feed.to_ical())


def qr_code(link: str) -> SafeString:
    return SafeString(
        segno.make_qr(link).svg_inline(omitsize=True, light="#fff", svgclass="qr-code")
    )


def _end_of(tournament: Tournament, start: datetime) -> datetime:
    if tournament.format != Format.ARENA:
        return start + _ASSUMED_LENGTH
    end = tournament.deadline or start + timedelta(minutes=tournament.arena_minutes)
    # It must be later than the start, which is written in whole seconds.
    return max(end, start + timedelta(seconds=1))


def _as_text(value: object) -> str:
    """Semicolons too, since a spreadsheet may split a line by those, and start a cell after one."""
    parts = str(value).split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(_FORMULA_SIGNS) else part for part in parts
    )
