from django.db import models

from games.models import Game

StoredEstimate = tuple[float, float, str | None]
"""Blue's expected lead and win chance in a position, and the best turn there."""


class Review(models.Model):
    """The computer's analysis of a finished game so far. It can always be computed again."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    # How many positions there are to scan, and a `StoredEstimate` for each that has been.
    positions = models.PositiveIntegerField(default=0)
    estimates = models.JSONField(default=list)
    # How many turns have been examined closely, and each `Mistake` among them.
    examined = models.PositiveIntegerField(default=0)
    mistakes = models.JSONField(default=list)
    # The task that computes it. None once the review is finished.
    task_id = models.UUIDField(null=True)
