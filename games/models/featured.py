from django.db import models

from games.models.game import Game


class FeaturedGame(models.Model):
    """The game that staff have put on the front page. There is one row at most."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    game = models.OneToOneField(Game, models.CASCADE, related_name="featured")

    def __str__(self) -> str:
        return self.game_id
