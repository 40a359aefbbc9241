"""Handing a pupil's account over to its owner.

The teacher prints a code, and the owner uses it to set a password that no teacher knows. Only then
does the account leave the class.
"""

from http import HTTPStatus
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import Club, Membership, User
from accounts.models.club import Role
from accounts.models.token import digest_of
from accounts.services import identity
from clubs.pupils import limits, roster
from clubs.pupils.cards import CardOrder, store_password
from clubs.pupils.models import RELEASE_LIFETIME, Batch, FormerPupil, Pupil, Release
from clubs.services.locking import lock
from kropki.sentences import gettext_noop
from runtime.errors import Refusal

# 32 signs, and none that passes for another. Sixteen of them hold 80 bits.
_CODE_SIGNS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
_CODE_LENGTH = 16


class BadCode(Refusal):
    code, status = "bad-code", HTTPStatus.BAD_REQUEST
    text = gettext_noop("This code is wrong, used or out of date. Ask the teacher for a new one.")


def pending() -> QuerySet[Release]:
    """A code ends with its time, and when the teacher who saw it leaves the class."""
    leaders = Membership.objects.current().filter(role=Role.LEADER)
    still_leads = Exists(leaders.filter(user=OuterRef("teacher"), club=OuterRef("user__classroom")))
    is_fresh = {"created_at__gt": timezone.now() - RELEASE_LIFETIME}
    return Release.objects.filter(still_leads, user__is_banned=False, **is_fresh)


def find(code: str) -> Release:
    """Raises `BadCode`."""
    if release := pending().filter(code_digest=_digest_of(code)).select_related("user").first():
        return release
    raise BadCode


@transaction.atomic
def offer(order: CardOrder, pupil: User) -> str:
    """Returns the code, which replaces any earlier one. Raises `Refusal`."""
    digest = salted_hmac("release", order.seed, algorithm="sha256").digest()
    signs = "".join(_CODE_SIGNS[byte % len(_CODE_SIGNS)] for byte in digest[:_CODE_LENGTH])
    code = "-".join(signs[start : start + 4] for start in range(0, _CODE_LENGTH, 4))
    User.objects.lock(order.teacher.pk)
    roster.lock_pupil(order.teacher, order.club, pupil)
    if not order.is_done():
        limits.check_standing(order.teacher)
        limits.check_daily(order.teacher, Batch.Kind.RELEASES, 1)
        order.record(Batch.Kind.RELEASES, 1)
        Release.objects.filter(user=pupil).delete()
        Release.objects.create(user=pupil, teacher=order.teacher, code_digest=_digest_of(code))
    return code


@transaction.atomic
def cancel(teacher: User, club: Club, pupil: User) -> None:
    roster.lock_pupil(teacher, club, pupil)
    Release.objects.filter(user=pupil).delete()


def claim(code: str, password: str, nick: str, command_id: UUID | None) -> User:
    """Makes the account an ordinary member's, under a new nick if one is given.

    Raises `BadCode` and `NickTaken`.
    """
    owner = find(code).user
    # Hashing is slow, so it comes before the transaction.
    owner.set_password(password)
    with transaction.atomic():
        lock(str(owner.classroom_id))
        # It may have been cancelled, or used, while the password was hashed.
        find(code).delete()
        Pupil.objects.filter(user=owner).delete()
        FormerPupil.objects.create(user=owner)
        User.objects.filter(pk=owner.pk).update(last_command_id=command_id)
        if nick:
            identity.rename(owner, nick)
        store_password(owner)
        roster.change_class(owner, None)
    return owner


def _digest_of(code: str) -> str:
    return digest_of("".join(sign for sign in code.upper() if sign in _CODE_SIGNS))
