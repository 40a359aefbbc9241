from django.db import models
from django.db.models import Q


class Outage(models.Model):
    """A time in which the site could not show positions or take moves. Clocks do not count it."""

    began = models.BigIntegerField()
    ended = models.BigIntegerField()
    # None for every game.
    game_ids = models.JSONField(null=True)

    class Meta:
        constraints = [
            # Workers that come back together all see the same gap.
            models.UniqueConstraint(
                name="one_outage_a_gap", fields=["began"], condition=Q(game_ids__isnull=True)
            )
        ]

    def __str__(self) -> str:
        return f"{self.began}–{self.ended}"
