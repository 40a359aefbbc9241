from django.db import models

from games import ids


class Worker(models.Model):
    """A server process: when it was last known to be up, and who was connected to it then."""

    id = models.CharField(primary_key=True, max_length=ids.LENGTH)
    seen_at = models.BigIntegerField()
    # A digest of the secret key and of having Redis, which all workers must share.
    set_up = models.CharField(max_length=16, blank=True)
    visitors = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.id
