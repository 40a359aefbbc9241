"""Counts of the games that count as played. `games/history/totals.py` keeps them."""

from django.conf import settings
from django.db import models
from django.db.models import F, Q


class Tally(models.Model):
    """A user's results on one rule set, in public games or in private ones."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    variant = models.CharField(max_length=16)
    is_private = models.BooleanField()
    won = models.IntegerField()
    drawn = models.IntegerField()
    lost = models.IntegerField()

    class Meta:
        abstract = True


class Total(Tally):
    """Against anyone, be it the computer or an account that is deleted."""

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_total", fields=["user", "variant", "is_private"])
        ]


class HeadToHead(Tally):
    """Against one user. A pair is stored once, from the side of the lower id."""

    opponent = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_head_to_head", fields=["user", "opponent", "variant", "is_private"]
            ),
            models.CheckConstraint(name="lower_id_first", condition=Q(user__lt=F("opponent"))),
        ]
