from hashlib import blake2s
from http import HTTPStatus

from django.db import transaction

from accounts.models import Relationship, User
from games.models import Invitation
from kropki.sentences import Sentence, gettext_noop
from players.models import Profile
from runtime.errors import Refusal


def edit(member: User, words: str, avatar: bytes | None) -> None:
    """Saves a profile. An avatar of None keeps the old one, and an empty one removes it."""
    columns: dict[str, object] = {"words": words}
    if avatar is not None:
        digest = blake2s(avatar, digest_size=8).hexdigest() if avatar else ""
        columns |= {"avatar": avatar, "avatar_digest": digest}
    Profile.objects.update_or_create(user=member, defaults=columns)


def can_approach(visitor: User | None, player: User) -> bool:
    """Whether the player lets the visitor follow them or invite them."""
    blocks = player.relationships.filter(other=visitor, kind=Relationship.Kind.BLOCKS)
    return not (player.is_banned or blocks.exists())


@transaction.atomic
def set_relationship(owner: User, other: User, kind: Relationship.Kind | None) -> None:
    """Makes `owner` follow or block `other`, or with a `kind` of None, do neither."""
    # Locked, so that a follow cannot cross a block.
    User.objects.lock(owner.pk, other.pk)
    if kind is Relationship.Kind.FOLLOWS and not can_approach(owner, other):
        text = gettext_noop("You cannot follow this player.")
        raise Refusal(Sentence(text), "cannot-follow", HTTPStatus.FORBIDDEN)
    if kind is None or owner == other:
        owner.relationships.filter(other=other).delete()
    else:
        owner.relationships.update_or_create(other=other, defaults={"kind": kind})
    if kind is Relationship.Kind.BLOCKS:
        other.relationships.filter(other=owner, kind=Relationship.Kind.FOLLOWS).delete()
        Invitation.objects.filter(inviter=other, invitee=owner).withdraw()
        Invitation.objects.filter(inviter=owner, invitee=other).withdraw()
