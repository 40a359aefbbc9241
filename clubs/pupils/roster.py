"""Who is in a class: correcting a pupil's name, moving them, and deleting their account."""

from django.db import transaction

from accounts import data_registry
from accounts.models import Club, User
from accounts.models.club import membership_changed
from accounts.services import identity


@transaction.atomic
def delete_pupil(pupil: User) -> None:
    """Deletes the account, as its owner's own deletion would."""
    leave_class(pupil)
    data_registry.delete(pupil)


def leave_class(pupil: User) -> None:
    """Ends the membership. The caller's transaction decides what becomes of the account."""
    for membership in pupil.memberships.select_related("club"):
        membership.delete()
        membership_changed.send(Club, club=membership.club, user=pupil)
    identity.close_sockets(pupil.pk)
