"""Deleting an account at its owner's wish, and data whose time is up."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts import data_registry
from accounts.models import DeletedAccount, User
from accounts.services import identity
from chat.models import Line
from games.models import Invitation
from players.models import Report

RETENTION = timedelta(days=30)
CLOSED_REPORT_RETENTION = timedelta(days=365)


@transaction.atomic
def delete_account(user: User) -> None:
    identity.close_sockets(user.pk)
    data_registry.delete(user)


def delete_expired_data() -> None:
    now = timezone.now()
    cutoff = now - RETENTION
    Session.objects.filter(expire_date__lt=now).delete()
    Invitation.objects.filter(expires_at__lt=cutoff, game=None).delete()
    Report.objects.filter(is_closed=True, made_at__lt=now - CLOSED_REPORT_RETENTION).delete()
    DeletedAccount.objects.expired().delete()
    is_reported = Exists(Report.objects.filter(line=OuterRef("pk")))
    Line.objects.filter(~is_reported, chat="lobby", sent_at__lt=cutoff).delete()
    data_registry.delete_idle_guests(seen_before=cutoff.date())
