from django.conf import settings
from django.db import models

from runtime import ids


class Worker(models.Model):
    """A server process's latest heartbeat.

    Each heartbeat is a new row, and older ones are deleted, so that no row's lock can hold it up.
    """

    id = models.CharField(primary_key=True, max_length=ids.LENGTH)
    # The same in all the heartbeats of one process.
    name = models.CharField(max_length=ids.LENGTH, default="")
    seen_at = models.BigIntegerField()
    # How long its oldest command had waited to be committed.
    queue_ms = models.BigIntegerField(default=0)
    # A digest of the secret key and of having Redis, which all workers must share.
    set_up = models.CharField(max_length=16, blank=True)
    # Who is connected to it, only while it cannot tell Redis.
    visitors = models.JSONField(null=True)

    class Meta:
        # A starting worker reads it before it migrates.
        db_table = "games_worker"


class LastVisit(models.Model):
    """Whether a user has a socket open on any worker. `presence.py` keeps it, and guards it."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="last_visit"
    )
    is_online = models.BooleanField()
    # When they came or left, or last changed who may know of that.
    changed_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [
            models.Index(name="user_online", fields=["user"], condition=models.Q(is_online=True))
        ]
