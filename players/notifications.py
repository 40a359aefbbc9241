"""What players are told of the moderators' work."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from games.models import Game
from notifications.kinds import Kind, judged_by, register, untimed
from notifications.models import Notification


def _annulment(news: Notification) -> str:
    if news.data["is_annulled"]:
        text = _(
            "Moderators annulled your games against %(nick)s. "
            "They no longer count, and any rating points that you lost in them are given back."
        )
    else:
        text = _("Moderators restored your games against %(nick)s. They count again.")
    return text % {"nick": news.actor_nick}


def _rename(news: Notification) -> str:
    return _("A moderator changed your nick to %(nick)s.") % {"nick": news.data["nick"]}


ANNULMENT = register(
    Kind(
        "annulment",
        gettext_lazy("Annulled games"),
        _annulment,
        holds=judged_by(
            Game.objects.only("is_annulled"),
            lambda news, game: game.is_annulled == news.data["is_annulled"],
        ),
        timed_until=untimed,
        ignores_blocks=True,
    )
)
RENAME = register(
    Kind(
        "rename",
        gettext_lazy("A change of my nick"),
        _rename,
        holds=judged_by(
            User.objects.only("nick"),
            lambda news, user: user.nick == news.data["nick"],
            id_of=lambda news: news.user_id,
        ),
        timed_until=untimed,
        is_mailed_by_default=True,
    )
)
