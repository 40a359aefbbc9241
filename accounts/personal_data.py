from django.db.models import Q

from accounts.data_registry import Merge, UserColumn, move, register, table
from accounts.models import FormerNick, Membership, Privacy, Relationship, Token, User


def _merge_followers(guest: User, member: User) -> None:
    move(Relationship.objects.filter(other=guest), other=member)
    Relationship.objects.filter(Q(owner=member) | Q(other=member)).blocked_follows().delete()


_privacy = table("privacy", "hides_presence", "who_may_write", "who_may_invite")
_clubs = table("clubs", "club", "club__name", "role", "joined_at")

register(
    UserColumn(Membership, "user", export=_clubs, merge=Merge.LEAVE),
    UserColumn(Privacy, "user", export=_privacy, merge=Merge.LEAVE),
    UserColumn(
        Relationship, "owner", export=table("ties", "kind", "other__nick"), merge=Merge.MOVE
    ),
    UserColumn(Relationship, "other", export=None, merge=_merge_followers),
    UserColumn(FormerNick, "user", export=table("former_nicks", "nick_key"), merge=Merge.LEAVE),
    UserColumn(
        Token,
        "user",
        export=table("tokens", "name", "scope", "created_at", "used_at"),
        merge=Merge.LEAVE,
    ),
)
