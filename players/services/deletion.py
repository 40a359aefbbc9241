"""Deleting an account at its owner's wish, and data whose time is up."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models import DeletedAccount, User
from accounts.services import identity
from chat.models import Line
from games.lobby.departures import depart
from games.models import Departure, Game, Invitation, Seat
from players.models import Report, Sanction
from players.services import moderation
from runtime import task_queue

RETENTION = timedelta(days=30)
CLOSED_REPORT_RETENTION = timedelta(days=365)
_BATCH_SIZE = 500


@transaction.atomic
def delete_account(user: User) -> None:
    """Deletes a user and ends their running games. Opponents keep every game, without the nick."""
    depart(user, Departure.ACCOUNT_DELETED)
    moderation.set_name_in_games(user, "")
    identity.close_sockets(user.pk)
    task_queue.cancel_for_user(user.pk)
    _delete_but_keep_records(user)


def delete_expired_data() -> None:
    now = timezone.now()
    cutoff = now - RETENTION
    Session.objects.filter(expire_date__lt=now).delete()
    Invitation.objects.filter(expires_at__lt=cutoff, game=None).delete()
    Report.objects.filter(is_closed=True, made_at__lt=now - CLOSED_REPORT_RETENTION).delete()
    DeletedAccount.objects.expired().delete()
    is_reported = Exists(Report.objects.filter(line=OuterRef("pk")))
    Line.objects.filter(~is_reported, game=None, room="", changed_at__lt=cutoff).delete()
    idle_guests = User.objects.filter(
        ~Exists(Seat.objects.filter(user=OuterRef("pk"))),
        ~Exists(Game.objects.filter(importer=OuterRef("pk"))),
        is_guest=True,
        seen_on__lt=cutoff.date(),
    )
    is_on_record = Exists(
        Report.objects.filter(Q(accused=OuterRef("pk")) | Q(reporter=OuterRef("pk")))
    ) | Exists(Sanction.objects.filter(target=OuterRef("pk")))
    for guest in idle_guests.filter(is_on_record):
        _delete_but_keep_records(guest)
    while batch := list(idle_guests.values_list("pk", flat=True)[:_BATCH_SIZE]):
        idle_guests.filter(pk__in=batch).delete()


@transaction.atomic
def _delete_but_keep_records(user: User) -> None:
    """Deletes a user, and puts a `DeletedAccount` in their place in what staff can see."""
    deleted = DeletedAccount.objects.create_for(user)
    user.seats.update(deleted_user=deleted)
    Report.objects.filter(accused=user).update(deleted_accused=deleted)
    Report.objects.filter(reporter=user).update(deleted_reporter=deleted)
    Sanction.objects.filter(moderator=user).update(deleted_moderator=deleted)
    user.sanctions.update(deleted_target=deleted)
    # Their details are the old nick and the new.
    user.sanctions.filter(kind=Sanction.Kind.RENAME).update(details="")
    user.delete()
