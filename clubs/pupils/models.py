"""What a class keeps about its pupils' accounts. A pupil is a `User` with a `classroom`."""

from __future__ import annotations

from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.models import CreatedOnce

RELEASE_LIFETIME = timedelta(days=30)


class Pupil(models.Model):
    """Apart from `User`, so that no page, log or admin form can show a real name by accident."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    real_name = models.TextField(blank=True)
    # Of the secret in the QR code on their card.
    card_digest = models.CharField(max_length=64, blank=True, db_index=True)


class Release(models.Model):
    """A teacher's offer of an account to its owner. Until it is taken up, nothing has changed."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    code_digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def expires_at(self) -> datetime:
        return self.created_at + RELEASE_LIFETIME


class FormerPupil(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    released_at = models.DateTimeField(default=timezone.now)


class Batch(CreatedOnce):
    """What one form of a teacher's gave out. It names no pupil, and so outlasts their deletion."""

    class Kind(models.TextChoices):
        ACCOUNTS = "accounts"
        CARDS = "cards"
        RELEASES = "releases"

    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    size = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
