"""What players are told of the moderators' work."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from games.models import Game
from notifications.kinds import always, judged_by
from notifications.models import Kind, Notification


def _annulment(notification: Notification) -> str:
    if notification.data["is_annulled"]:
        text = _(
            "Moderators annulled your games against %(nick)s. "
            "They no longer count, and any rating points that you lost in them are given back."
        )
    else:
        text = _("Moderators restored your games against %(nick)s. They count again.")
    return text % {"nick": notification.actor_nick}


def _rename(notification: Notification) -> str:
    return _("A moderator changed your nick to %(nick)s.") % {"nick": notification.data["nick"]}


ANNULMENT = Kind(
    "annulment",
    gettext_lazy("Annulled games"),
    _annulment,
    holds=judged_by(
        Game.objects.only("is_annulled"),
        lambda notification, game: game.is_annulled == notification.data["is_annulled"],
    ),
    ignores_blocks=True,
)
RENAME = Kind(
    "rename",
    gettext_lazy("A change of my nick"),
    _rename,
    holds=judged_by(
        User.objects.only("nick"),
        lambda notification, user: user.nick == notification.data["nick"],
        id_of=lambda notification: notification.user_id,
    ),
    is_mailed_by_default=True,
)
WARNING = Kind(
    "warning",
    gettext_lazy("Warnings from moderators"),
    lambda notification: _("A moderator has warned you. The warning is on your profile."),
    holds=always,
    is_mailed_by_default=True,
)
