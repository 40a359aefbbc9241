from typing import Any

from django.db.models import QuerySet

from accounts.data_registry import Merge, UserColumn, move, register, table
from accounts.models import User
from kropki.serial import Json
from tournaments.models import UNFINISHED, Entry, LogEntry, Tournament


def _merge_entries(guest: User, member: User) -> None:
    if member.is_bot:
        return
    # A mere request must not cost the place that the guest has been given.
    playing = guest.entries.filter(status__in=Entry.PLAYING, tournament__state__in=UNFINISHED)
    requests = member.entries.filter(status=Entry.Status.REQUESTED)
    requests.filter(tournament__in=playing.values("tournament")).delete()
    move(guest.entries.all(), user=member)


def _organised(organisers: QuerySet[Any]) -> Json:
    tournaments = Tournament.objects.filter(pk__in=organisers.values("tournament"))
    return table("organised", "id", "name", "description")(tournaments)


_entries = table(
    "tournaments", "tournament", "tournament__name", "status", "rating", "place", "club", "team"
)
_done = table("tournament_actions", "tournament", "kind", "data", "made_at")
_mentions = table("tournament_mentions", "tournament", "kind", "made_at")

register(
    UserColumn(Entry, "user", export=_entries, merge=_merge_entries),
    UserColumn(LogEntry, "actor", export=_done, merge=Merge.MOVE_UNLESS_BOT),
    UserColumn(LogEntry, "subject", export=_mentions, merge=Merge.MOVE_UNLESS_BOT),
    UserColumn(Tournament.organisers.through, "user", export=_organised, merge=Merge.LEAVE),
)
