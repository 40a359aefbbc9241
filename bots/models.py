from __future__ import annotations

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from bots.terms import AcceptedTerms

SEEN_EVERY = timedelta(seconds=10)


class OnlineBotQuerySet(models.QuerySet["OnlineBot"]):
    def listed(self) -> OnlineBotQuerySet:
        """Without the rows that a dead worker has left behind."""
        fresh = self.filter(seen_at__gt=timezone.now() - 2 * SEEN_EVERY, user__is_banned=False)
        return fresh.select_related("user").order_by("user__nick_key")


class OnlineBot(models.Model):
    """A bot that follows its news with a token that can play. Its worker keeps the row fresh."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    stated_terms = models.JSONField(null=True)
    seen_at = models.DateTimeField()

    objects = OnlineBotQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.user)

    @property
    def terms(self) -> AcceptedTerms | None:
        return None if self.stated_terms is None else AcceptedTerms(**self.stated_terms)
