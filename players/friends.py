"""What a viewer may know of where other players are."""

from datetime import date, datetime
from typing import NamedTuple

from django.db.models import BooleanField, ExpressionWrapper

from accounts.models import Relationship, User
from accounts.models.privacy import concealed_from
from accounts.nicks import marked
from games.models import Game
from realtime.presence import online_for

MAX_IN_MENU = 100


class Whereabouts(NamedTuple):
    """A concealed player has the defaults."""

    is_online: bool = False
    game: Game | None = None
    """The public live game that they are playing."""
    left_at: datetime | None = None
    seen_on: date | None = None
    """For a visit that opened no socket."""


class Friend(NamedTuple):
    nick: str
    is_bot: bool
    is_online: bool

    def __str__(self) -> str:
        return marked(self.nick, self.is_bot)


def whereabouts_of(player: User, viewer: User | None) -> Whereabouts:
    viewer_id = viewer.pk if viewer else None
    shown = User.objects.filter(~concealed_from(viewer_id), pk=player.pk, is_banned=False)
    if not (visit := shown.values_list("last_visit__is_online", "last_visit__changed_at").first()):
        return Whereabouts()
    is_online, changed_at = visit
    games = Game.objects.live_of(player.pk).listed().unconcealed_from(viewer_id)
    is_latest = changed_at and changed_at.date() >= player.seen_on
    return Whereabouts(
        bool(is_online), games.last(), changed_at if is_latest else None, player.seen_on
    )


def friends_of(user: User) -> list[Friend]:
    """Those whom the user follows, the online first."""
    follows = user.relationships.filter(kind=Relationship.Kind.FOLLOWS, other__is_banned=False)
    rows = follows.annotate(
        is_online=ExpressionWrapper(online_for(user.pk, "other"), BooleanField())
    )
    ordered = rows.order_by("-is_online", "other__is_guest", "other__nick_key")
    return [
        *map(
            Friend._make,
            ordered.values_list("other__nick", "other__is_bot", "is_online")[:MAX_IN_MENU],
        )
    ]
