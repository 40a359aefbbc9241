from __future__ import annotations

from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from accounts import nicks
from accounts.models.user import User

RETENTION = timedelta(days=365)


class DeletedAccountQuerySet(models.QuerySet["DeletedAccount"]):
    def create_for(self, user: User) -> DeletedAccount:
        """Records a user's deletion. It reserves a member's nick, and not a guest's."""
        return self.create(**{} if user.is_guest else _digests_of(user.nick))

    def reserving(self, nick: str) -> DeletedAccountQuerySet:
        """The deleted accounts that keep this nick taken, as their own or as a look-alike of it."""
        return self.filter(Q(**_digests_of(nick), _connector=Q.OR))

    def expired(self) -> DeletedAccountQuerySet:
        return self.filter(deleted_at__lt=timezone.now() - RETENTION)


class DeletedAccount(models.Model):
    """Stands for a deleted user in reports and in the log, and keeps a member's nick taken."""

    deleted_at = models.DateTimeField(default=timezone.now)
    key_digest = models.CharField(max_length=64, blank=True, db_index=True)
    skeleton_digest = models.CharField(max_length=64, blank=True, db_index=True)

    objects = DeletedAccountQuerySet.as_manager()

    def __str__(self) -> str:
        return _("Deleted account %d") % self.pk


def _digests_of(nick: str) -> dict[str, str]:
    forms = {"key_digest": nicks.key_of(nick), "skeleton_digest": nicks.skeleton_of(nick)}
    # Keyed with the site's secret, since nicks are few enough to be tried one by one.
    return {
        column: salted_hmac(f"deleted nick {column}", form, algorithm="sha256").hexdigest()
        for column, form in forms.items()
    }
