"""The calendar as iCalendar. An event is written once for each of its revisions."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, Max, Q
from django.utils import timezone, translation
from icalendar import STATUS, Calendar, Event, Timezone

from accounts.models import SiteSettings
from games import labels as game_labels
from tournaments import labels
from tournaments.formats.results import Format
from tournaments.models import LogEntry, State, Tournament

KEPT_FOR = timedelta(days=90)
MAX_EVENTS = 500
_ASSUMED_LENGTH = timedelta(hours=2)
_END = b"END:VCALENDAR\r\n"


class _Revision(NamedTuple):
    """All that can change about an event."""

    pk: str
    state: str
    starts_at: datetime
    deadline: datetime | None
    sequence: int
    revised_at: datetime | None


def calendar(site_url: str) -> bytes:
    feed = Calendar({"prodid": "-//Kropki//Tournaments//EN", "version": "2.0"})
    feed.add("x-wr-calname", str(SiteSettings.current()))
    if not (events := _events(site_url)):
        # A calendar must hold a component (RFC 5545, 3.6), and this one shows nothing.
        feed.add_component(Timezone.from_tzid("UTC"))
    return b"".join([feed.to_ical().removesuffix(_END), *events, _END])


def _events(site_url: str) -> list[bytes]:
    written = _written(site_url, translation.get_language())
    known, revisions = written.copy(), _latest_revisions()
    changed = Tournament.objects.in_bulk([each.pk for each in revisions if each not in known])
    events = {
        each: known.get(each) or _event(changed[each.pk], each, site_url)
        for each in revisions
        if each in known or each.pk in changed
    }
    written.clear()
    written.update(events)
    return list(events.values())


@lru_cache(maxsize=16)
def _written(site_url: str, language: str) -> dict[_Revision, bytes]:
    """The events of the last feed that was asked for with these."""
    return {}


def _latest_revisions() -> list[_Revision]:
    recent = Tournament.objects.listed().filter(starts_at__gt=timezone.now() - KEPT_FOR)
    latest = recent.order_by("-starts_at")[:MAX_EVENTS]
    # A line of the log about one player or one game revises nothing in a calendar.
    revises = Q(subject=None, entry=None, pairing=None) & ~Q(kind="created")
    # With that in WHERE, SQLite would go through every such line of the site by its index.
    lines = LogEntry.objects.filter(tournament__in=latest).values_list("tournament")
    totals = lines.annotate(count=Count("pk", filter=revises), at=Max("made_at", filter=revises))
    revised = {row[0]: row[1:] for row in totals}
    rows = latest.values_list("pk", "state", "starts_at", "deadline")
    return [_Revision._make((*row, *revised.get(row[0], (0, None)))) for row in rows]


def _event(tournament: Tournament, revision: _Revision, site_url: str) -> bytes:
    url = site_url + tournament.get_absolute_url()
    about = [str(labels.FORMATS[Format(tournament.format)]), *game_labels.terms(tournament)]
    event = Event.new(
        uid=url,
        url=url,
        sequence=revision.sequence,
        # In a calendar with no METHOD, it is the time of the last revision (RFC 5545, 3.8.7.2).
        stamp=revision.revised_at or tournament.created_at,
        start=revision.starts_at,
        end=_end_of(tournament, revision.starts_at),
        summary=str(tournament),
        description=f"{' · '.join(about)}\n{url}",
        status=STATUS.CANCELLED if revision.state == State.CANCELLED else STATUS.CONFIRMED,
    )
    return bytes(event.to_ical())


def _end_of(tournament: Tournament, start: datetime) -> datetime:
    if tournament.format != Format.ARENA:
        return start + _ASSUMED_LENGTH
    end = tournament.deadline or start + timedelta(minutes=tournament.arena_minutes)
    # It must be later than the start, which is written in whole seconds.
    return max(end, start + timedelta(seconds=1))
