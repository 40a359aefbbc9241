from django.db import models

from games.models.game import Game
from games.ratings.models import Rating


class RatedGame(models.Model):
    """A rated game's place in the order in which ratings were changed, which is that of the ids.

    It stays when the game is annulled, so that restoring the game gives the same ratings again.
    """

    game = models.OneToOneField(Game, models.CASCADE, related_name="+")
    blue = models.ForeignKey(Rating, models.PROTECT, related_name="+", db_index=False)
    red = models.ForeignKey(Rating, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        indexes = [
            models.Index(name="rated_as_blue", fields=["blue", "id"]),
            models.Index(name="rated_as_red", fields=["red", "id"]),
        ]
