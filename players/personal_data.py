from collections.abc import Iterator

from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet

from accounts.data_registry import File, Merge, UserColumn, register, table
from accounts.models import User
from kropki.serial import Json
from players.models import Alerts, Profile, Report, Sanction


def _words(profiles: QuerySet[Profile]) -> Json:
    return {"words": profiles.values_list("words", flat=True).first() or ""}


def _avatar(user: User) -> Iterator[File]:
    for profile in Profile.objects.filter(user=user).exclude(avatar_digest=""):
        yield "avatar.webp", [bytes(profile.avatar)]


def _erase_nicks(user: User) -> None:
    """The details of a renaming are the old nick and the new."""
    user.sanctions.filter(kind=Sanction.Kind.RENAME).update(details="")


_reports = table("reports", "accused__nick", "game", "reason", "note", "made_at")
_moderation = table("moderation", "kind", "made_at")
_sanctions = table("sanctions", "kind", "details", "made_at")
_edits = table("admin_edits", "object_repr", "change_message", "action_time")
_alerts = table("alerts", "of_arrivals", "of_seeks", "from_hour", "until_hour")

register(
    UserColumn(Alerts, "user", export=_alerts, merge=Merge.LEAVE),
    UserColumn(Profile, "user", export=_words, files=_avatar, merge=Merge.LEAVE),
    UserColumn(Report, "reporter", export=_reports, merge=Merge.MOVE, stand_in="deleted_reporter"),
    # A report is its author's secret.
    UserColumn(Report, "accused", export=None, merge=Merge.MOVE, stand_in="deleted_accused"),
    UserColumn(
        Sanction, "moderator", export=_moderation, merge=Merge.LEAVE, stand_in="deleted_moderator"
    ),
    # The log says what staff did, and they did it to the guest.
    UserColumn(
        Sanction,
        "target",
        export=_sanctions,
        merge=Merge.LEAVE,
        on_delete=_erase_nicks,
        stand_in="deleted_target",
    ),
    UserColumn(LogEntry, "user", export=_edits, merge=Merge.LEAVE),
)
