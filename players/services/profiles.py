from hashlib import blake2s

from django.db import transaction

from accounts.models import Relationship, User
from accounts.services import relationships
from games.lobby import invitations
from players.models import Profile


def edit(member: User, words: str, avatar: bytes | None) -> None:
    """Saves a profile. An avatar of None keeps the old one, and an empty one removes it."""
    columns: dict[str, object] = {"words": words}
    if avatar is not None:
        digest = blake2s(avatar, digest_size=8).hexdigest() if avatar else ""
        columns |= {"avatar": avatar, "avatar_digest": digest}
    Profile.objects.update_or_create(user=member, defaults=columns)


@transaction.atomic
def set_relationship(owner: User, other: User, kind: Relationship.Kind | None) -> None:
    relationships.set_relationship(owner, other, kind)
    if kind is Relationship.Kind.BLOCKS:
        invitations.withdraw_all(other, owner)
        invitations.withdraw_all(owner, other)
