"""Moves places up when staff annul a cheater's games, and back when they undo that."""

from django.db.models import Q, QuerySet

from accounts.models import User
from games.models import Seat
from kropki import Colour
from tournaments.models import Entry, State
from tournaments.services import lifecycle


def on_annulment_changed(
    user: User | None, seats: QuerySet[Seat], is_annulled: bool, **signal: object
) -> None:
    if user:
        entries = user.entries.filter(tournament__in=seats.values("game__tournament_id"))
    else:
        # A deleted account's entries can be found only through its games.
        blue, red = (seats.filter(colour=each).values(f"game__pairing__{each}") for each in Colour)
        entries = Entry.objects.filter(Q(pk__in=blue) | Q(pk__in=red))
    changed = entries.exclude(is_annulled=is_annulled)
    for entry in changed.order_by("tournament"):
        tournament = lifecycle.lock(entry.tournament_id)
        Entry.objects.filter(pk=entry.pk).update(is_annulled=is_annulled)
        kind = "annulled" if is_annulled else "not-annulled"
        tournament.log.create(kind=kind, **entry.log_subject)
        if tournament.state == State.FINISHED:
            lifecycle.store_places(tournament)
