from django.conf import settings
from django.db import models

from games.models.game import Game


class Seek(models.Model):
    """A player's place in the queue for a preset. A player has one at most."""

    class NoShow(models.TextChoices):
        """Who did not come to the last game that this wait led to."""

        OWN = "own"
        OPPONENT = "opponent"

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    setting = models.CharField(max_length=32)
    rating = models.FloatField()
    since = models.BigIntegerField()
    seen_at = models.BigIntegerField()
    # Set when the wait ends, so that the player's pages know where to go.
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    no_show = models.CharField(max_length=8, choices=NoShow, blank=True, db_default="")

    def __str__(self) -> str:
        return f"{self.user_id} {self.setting}"
