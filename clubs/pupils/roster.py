"""Who is in a class: correcting a pupil's name, moving them, and deleting their account."""

from http import HTTPStatus

from django.db import transaction

from accounts import data_registry
from accounts.models import Club, User
from accounts.models.club import membership_changed
from accounts.services import identity
from clubs.pupils import limits
from clubs.pupils.models import Pupil, Release
from clubs.services.locking import lock_as_leader
from kropki.sentences import gettext_noop
from runtime.errors import Refusal


class NoSuchPupil(Refusal):
    code, status = "no-such-pupil", HTTPStatus.NOT_FOUND
    text = gettext_noop("This pupil is not in the class any more.")


def lock_pupil(teacher: User, club: Club, pupil: User, *other_classes: Club) -> None:
    """Locks the classes, and refuses a pupil who has just been moved, released or deleted."""
    for club_id in sorted(each.pk for each in (club, *other_classes)):
        lock_as_leader(club_id, teacher)
    if not club.pupils.filter(pk=pupil.pk).exists():
        raise NoSuchPupil


@transaction.atomic
def correct_name(teacher: User, club: Club, pupil: User, real_name: str) -> None:
    lock_pupil(teacher, club, pupil)
    Pupil.objects.update_or_create(user=pupil, defaults={"real_name": real_name})


@transaction.atomic
def move(teacher: User, club: Club, pupil: User, new_class: Club) -> None:
    """Their card goes on working."""
    lock_pupil(teacher, club, pupil, new_class)
    limits.check_room(new_class, 1)
    Release.objects.filter(user=pupil).delete()
    change_class(pupil, new_class)


@transaction.atomic
def remove(teacher: User, club: Club, pupil: User) -> None:
    lock_pupil(teacher, club, pupil)
    delete_pupil(pupil)


@transaction.atomic
def delete_pupil(pupil: User) -> None:
    """Deletes the account, as a member's own deletion does."""
    _end_membership(pupil)
    data_registry.delete(pupil)


def change_class(pupil: User, new_class: Club | None) -> None:
    """With no class, the account is an ordinary member's. Call it in a transaction."""
    pupil.classroom = new_class
    pupil.save(update_fields=["classroom"])
    _end_membership(pupil)
    if new_class:
        begin_membership(pupil, new_class)


def begin_membership(pupil: User, club: Club) -> None:
    club.memberships.create(user=pupil)
    membership_changed.send(Club, club=club, user=pupil)


def _end_membership(pupil: User) -> None:
    for membership in pupil.memberships.select_related("club"):
        membership.delete()
        membership_changed.send(Club, club=membership.club, user=pupil)
    identity.close_sockets(pupil.pk)
