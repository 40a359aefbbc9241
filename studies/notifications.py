"""What people are told of studies."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from notifications.models import Kind, Notification
from notifications.services import notify
from studies.models import Member, Study


def tell_member(study: Study, owner: User, member: User) -> None:
    notify(STUDY, member.pk, study.get_absolute_url(), actor_id=owner.pk, title=study.title)


def tell_opponent(study: Study, player: User, opponent: User | None) -> None:
    if opponent and not opponent.is_bot and not study.members.filter(user=opponent).exists():
        notify(STUDY, opponent.pk, study.get_absolute_url(), actor_id=player.pk)


def _describe(notification: Notification) -> str:
    if title := notification.data.get("title"):
        text = _("%(nick)s added you to the study “%(title)s”.")
        return text % {"nick": notification.actor_nick, "title": title}
    return _("%(nick)s is going over your game. Join in.") % {"nick": notification.actor_nick}


def _holds(notifications: Sequence[Notification]) -> list[Notification]:
    """While the reader is a member, or for a game, while the opponent is."""
    members = Member.objects.filter(study__in={each.page_id for each in notifications})
    pairs = set(members.values_list("study", "user"))
    return [
        each
        for each in notifications
        if (each.page_id, each.user_id if "title" in each.data else each.actor_id) in pairs
    ]


STUDY = Kind("study", gettext_lazy("Being invited to a study"), _describe, holds=_holds)
