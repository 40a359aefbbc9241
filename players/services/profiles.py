from hashlib import blake2s
from http import HTTPStatus

from django.db import transaction
from django.utils import timezone

from accounts.models import Privacy, Relationship, User
from games.models import Invitation
from games.signals import notify_lobby_changed
from kropki.sentences import Sentence, gettext_noop
from players.models import Alerts, Profile
from realtime import presence
from runtime.errors import Refusal


def edit(member: User, words: str, avatar: bytes | None) -> None:
    """Saves a profile. An avatar of None keeps the old one, and an empty one removes it."""
    columns: dict[str, object] = {"words": words}
    if avatar is not None:
        digest = blake2s(avatar, digest_size=8).hexdigest() if avatar else ""
        columns |= {"avatar": avatar, "avatar_digest": digest}
    Profile.objects.update_or_create(user=member, defaults=columns)


@transaction.atomic
def set_privacy(member: User, **choices: object) -> None:
    Privacy.objects.update_or_create(user=member, defaults=choices)
    presence.announce_change(member.pk)
    notify_lobby_changed()


def set_alerts(member: User, **choices: object) -> None:
    # New hours hold at once.
    Alerts.objects.update_or_create(
        user=member, defaults=choices | {"seeks_due_at": timezone.now()}
    )


def can_follow(visitor: User | None, player: User) -> bool:
    """Whether the player lets the visitor follow them. A pupil has their class instead."""
    if player.is_pupil or (visitor and visitor.is_pupil):
        return False
    blocks = player.relationships.filter(other=visitor, kind=Relationship.Kind.BLOCKS)
    return not (player.is_banned or blocks.exists())


def can_block(owner: User, other: User) -> bool:
    """A pupil and their teacher cannot block each other."""
    return owner.is_pupil == other.is_pupil


@transaction.atomic
def set_relationship(owner: User, other: User, kind: Relationship.Kind | None) -> None:
    """Makes `owner` follow or block `other`, or with a `kind` of None, do neither."""
    # Locked, so that a follow cannot cross a block.
    User.objects.lock(owner.pk, other.pk)
    if kind is Relationship.Kind.FOLLOWS and not can_follow(owner, other):
        text = gettext_noop("You cannot follow this player.")
        raise Refusal(Sentence(text), "cannot-follow", HTTPStatus.FORBIDDEN)
    if kind is Relationship.Kind.BLOCKS and not can_block(owner, other):
        text = gettext_noop("A teacher and a pupil cannot block each other.")
        raise Refusal(Sentence(text), "cannot-block", HTTPStatus.FORBIDDEN)
    earlier = owner.relationships.filter(other=other).values_list("kind", flat=True).first()
    if kind is None or owner == other:
        owner.relationships.filter(other=other).delete()
    else:
        owner.relationships.update_or_create(other=other, defaults={"kind": kind})
    if Relationship.Kind.BLOCKS in (kind, earlier):
        presence.announce_change(owner.pk)
    if kind is Relationship.Kind.BLOCKS:
        other.relationships.filter(other=owner, kind=Relationship.Kind.FOLLOWS).delete()
        Invitation.objects.filter(inviter=other, invitee=owner).withdraw()
        Invitation.objects.filter(inviter=owner, invitee=other).withdraw()
