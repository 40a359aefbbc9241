"""The notification of a private message. It never holds the message's text."""

from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from chat.models import Conversation
from notifications.models import Kind, Notification


def _still_unread(notifications: Sequence[Notification]) -> list[Notification]:
    readers = {each.user_id for each in notifications}
    unread = Conversation.objects.listed().filter(user__in=readers, unread__gt=0)
    # By address too, which names a nick that may since have passed to someone else.
    subjects = {
        (each.user_id, each.other_id, each.get_absolute_url())
        for each in unread.select_related("other").only("user", "other__nick")
    }
    return [each for each in notifications if (each.user_id, each.actor_id, each.url) in subjects]


MESSAGE = Kind(
    "message",
    _("Private messages"),
    lambda notification: _("%(nick)s sent you a message.") % {"nick": notification.actor_nick},
    holds=_still_unread,
    is_mailed_by_default=True,
)
