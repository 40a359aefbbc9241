"""Tells a tournament's pages and the leader that it has changed, once that is committed."""

from realtime.relay import Topic
from realtime.rooms import changed
from tournaments.models import Entry, LogEntry, Pairing, Tournament

SWEEP_SECONDS = 3
"""How often both look for a change whose message was lost."""

STEP_DUE = Topic("tournaments-due")


def announce(tournament_id: str) -> None:
    """Saving a row does this, so only a bare `update` or `delete` needs to call it."""
    changed(Tournament(pk=tournament_id).room)
    STEP_DUE.publish()


def on_saved(instance: Tournament | Entry | Pairing | LogEntry, **signal: object) -> None:
    announce(instance.pk if isinstance(instance, Tournament) else instance.tournament_id)
