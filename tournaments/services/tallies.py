"""Keeps an arena's tallies in step with its results. Call these in the result's transaction."""

from datetime import datetime

from tournaments.formats.results import Meeting
from tournaments.models import StoredTally


def add(meeting: Meeting, now: datetime) -> None:
    """Counts a result that has just been stored."""
    for stored, is_new in _lock(meeting.players):
        if is_new:
            _count_afresh(stored.pk)
        else:
            tally = stored.tally
            tally.add(meeting, stored.pk)
            stored.totals, stored.free_since = vars(tally), now
            stored.save()


def recount(*entry_ids: int) -> None:
    """For players one of whose results has been changed."""
    for stored, _ in _lock(entry_ids):
        _count_afresh(stored.pk)


def _count_afresh(entry_id: int) -> None:
    StoredTally.objects.counted([entry_id])[entry_id].save()


def _lock(entry_ids: tuple[int, ...]) -> list[tuple[StoredTally, bool]]:
    # In one order, so that a correction and a game's end cannot deadlock.
    locked = StoredTally.objects.select_for_update()
    return [locked.get_or_create(entry_id=pk) for pk in sorted(entry_ids)]
