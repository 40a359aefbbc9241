from __future__ import annotations

from django.conf import settings
from django.db import models
from django.utils import timezone

from tournaments.models.entry import Entry
from tournaments.models.pairing import Pairing
from tournaments.models.tournament import Tournament


class LogEntry(models.Model):
    """What an organiser, or with no actor the site, has done. Everyone can read it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="log")
    made_at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=20)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    subject = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    # In place of the subject, for a typed name or a pupil.
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    pairing = models.ForeignKey(Pairing, models.SET_NULL, null=True, related_name="+")
    data = models.JSONField(default=dict)
