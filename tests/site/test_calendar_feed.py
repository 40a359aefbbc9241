"""`/tournaments.ics`, against RFC 5545."""

from datetime import timedelta
from unittest.mock import patch

from django.db.models import F
from django.utils import timezone
from icalendar import Calendar, Event

from tournaments.models import LogEntry, Tournament
from tournaments.services import organising


def feed(client):
    return Calendar.from_ical(client.get("/tournaments.ics").content)


def test_each_revision_has_a_higher_sequence_and_a_later_stamp(tournament, client, member):
    later = timezone.now() + timedelta(days=2)
    made = tournament(2, starts_at=f"{later:%Y-%m-%dT%H:%M}")
    Tournament.objects.update(created_at=F("created_at") - timedelta(hours=2))
    [first] = feed(client).events
    organising.move_deadline(made.id, member, later + timedelta(days=1), made.now)
    LogEntry.objects.update(made_at=F("made_at") - timedelta(hours=1))
    [moved] = feed(client).events
    made.join("P3")
    organising.remove(made.id, member, made.entry("P3").pk, made.now)
    assert feed(client).events == [moved]
    organising.cancel(made.id, member, made.now)
    [cancelled] = feed(client).events
    assert [each.get("sequence") for each in (first, moved, cancelled)] == [0, 1, 2]
    assert first["dtstamp"].dt < moved["dtstamp"].dt < cancelled["dtstamp"].dt
    assert (first["uid"], cancelled["status"]) == (cancelled["uid"], "CANCELLED")


def test_an_arena_ends_at_its_moved_end(tournament, client, member):
    arena = tournament(0, format="arena").start()
    organising.move_deadline(arena.id, member, arena.now + timedelta(hours=3), arena.now)
    assert feed(client).events[0].duration == timedelta(hours=3)


def test_only_an_event_that_has_changed_is_written_again(tournament, client, member):
    arenas = [tournament(0, format="arena").start() for _ in range(3)]
    feed(client)
    organising.cancel(arenas[0].id, member, arenas[0].now)
    with patch.object(Event, "new", wraps=Event.new) as write:
        statuses = sorted(each["status"] for each in feed(client).events)
    assert (statuses, write.call_count) == (["CANCELLED", "CONFIRMED", "CONFIRMED"], 1)


def test_an_empty_feed_still_has_a_component(client):
    assert [each.name for each in feed(client).subcomponents] == ["VTIMEZONE"]
