"""The numbers on a user's pages: unread notifications, and correspondence games.

They take a row for each game, which is too many to read for everyone online after every change.
"""

from collections import Counter
from collections.abc import Collection, Container, Set
from time import monotonic
from typing import NamedTuple

from django.db.models import Count, F, Max, Q

from games.lobby.rotation import next_in_rotation
from games.models import Seat
from notifications.models import Notification
from notifications.services import unread_by_page
from runtime.id_lists import among

_MAX_AGE_SECONDS = 60


class Counts(NamedTuple):
    unread: Counter[str]
    """By the address that they are about."""
    correspondence_games: int = 0
    waiting_games: int = 0
    """The correspondence games in which it is the user's turn."""


def read_counts(user_ids: Collection[int]) -> dict[int, Counts]:
    seats = Seat.objects.by_correspondence().filter(user__in=among(user_ids)).values_list("user")
    rows = seats.annotate(Count("pk"), waiting=Count("pk", filter=Q(colour=F("game__to_move"))))
    games, unread = {user_id: counts for user_id, *counts in rows}, unread_by_page(user_ids)
    return {user_id: Counts(unread[user_id], *games.get(user_id, ())) for user_id in user_ids}


class _Mark(NamedTuple):
    """Changes whenever one of a user's notifications is stored or read."""

    unread_rows: int = 0
    latest_id: int = 0


class _Reading(NamedTuple):
    counts: Counts
    mark: _Mark
    read_at: float

    @property
    def rows(self) -> int:
        return self.mark.unread_rows + self.counts.correspondence_games


class CountCache:
    """Reads again those whose notifications have changed, and some of the others in turn."""

    def __init__(self) -> None:
        self._readings: dict[int, _Reading] = {}

    def read(self, user_ids: Set[int], afresh: Container[int | None] = ()) -> dict[int, Counts]:
        """`afresh` has those who have opened a page, which must not be put back to older counts."""
        now, marks, kept = monotonic(), _marks_of(user_ids), {}
        for user_id, reading in list(self._readings.items()):
            if user_id in afresh or now - reading.read_at > _MAX_AGE_SECONDS:
                del self._readings[user_id]
            elif reading.mark == marks.get(user_id):
                kept[user_id] = reading
        longest_unread = sorted(kept, key=lambda user_id: kept[user_id].read_at)
        due = next_in_rotation({user_id: kept[user_id].rows for user_id in longest_unread})
        fresh = read_counts(due | (user_ids - kept.keys()))
        self._readings |= {pk: _Reading(counts, marks[pk], now) for pk, counts in fresh.items()}
        return {user_id: reading.counts for user_id, reading in kept.items()} | fresh


def _marks_of(user_ids: Set[int]) -> dict[int, _Mark]:
    unread = Notification.objects.filter(user__in=among(user_ids), is_read=False).values_list(
        "user"
    )
    found = {pk: _Mark(*mark) for pk, *mark in unread.annotate(Count("pk"), Max("pk"))}
    return dict.fromkeys(user_ids, _Mark()) | found
