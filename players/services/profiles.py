from hashlib import blake2s

from django.db import transaction

from accounts.models import Tie, User
from accounts.services import ties
from games.lobby import invitations
from players.models import Profile


def edit(member: User, words: str, avatar: bytes | None) -> None:
    """An avatar of None keeps the old one, and an empty one removes it."""
    columns: dict[str, object] = {"words": words}
    if avatar is not None:
        digest = blake2s(avatar, digest_size=8).hexdigest() if avatar else ""
        columns |= {"avatar": avatar, "avatar_digest": digest}
    Profile.objects.update_or_create(user=member, defaults=columns)


@transaction.atomic
def set_tie(owner: User, other: User, kind: Tie.Kind | None) -> None:
    ties.set_tie(owner, other, kind)
    if kind is Tie.Kind.BLOCKS:
        invitations.withdraw_all(other, owner)
        invitations.withdraw_all(owner, other)
