"""Tells every worker, through the database, which bots are connected to this one."""

from time import monotonic

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from accounts.models.token import Scope
from bots.models import SEEN_EVERY, OnlineBot
from bots.terms import AcceptedTerms
from games.live.news import NewsRoom
from kropki.serial import Json
from runtime import database

_Terms = dict[int, AcceptedTerms]
"""Maps a bot's id to the terms in its socket's address."""


class Publisher:
    def __init__(self) -> None:
        self._published: _Terms = {}
        self._published_at = 0.0

    async def run(self) -> None:
        sockets = [socket for room in NewsRoom.opened.values() for socket in room.sockets]
        here = {
            socket.token.user_id: socket.query
            for socket in sorted(sockets, key=lambda socket: socket.opened_at)
            if socket.is_bot and socket.token and socket.token.allows(Scope.PLAY)
        }
        is_due = monotonic() - self._published_at > SEEN_EVERY.total_seconds()
        if here != self._published or (here and is_due):
            await database.write(_store, here, self._published.keys() - here.keys())
            self._published, self._published_at = here, monotonic()


@transaction.atomic
def _store(here: _Terms, gone: set[int]) -> None:
    """A bot that is also connected to another worker is back after that one's next turn."""
    OnlineBot.objects.filter(user__in=gone).delete()
    rows = [
        OnlineBot(user_id=pk, stated_terms=_as_stored(here[pk]), seen_at=timezone.now())
        for pk in User.objects.filter(pk__in=here).order_by("pk").values_list("pk", flat=True)
    ]
    OnlineBot.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["user"],
        update_fields=["stated_terms", "seen_at"],
    )


def _as_stored(terms: AcceptedTerms) -> Json | None:
    """None if the bot has stated none."""
    return terms.model_dump() if terms.model_fields_set else None
