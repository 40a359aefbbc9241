from django.conf import settings
from django.db import models
from django.urls import reverse

from games import ids
from games.models import Game

MAX_TITLE_LENGTH = 100


class Study(models.Model):
    """A member's saved tree. It is a copy, so it outlives the game that it began from."""

    id = models.CharField(primary_key=True, max_length=ids.LENGTH, default=ids.new_id)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="studies")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    # As `kropki.tree_json.packed` writes it.
    tree = models.BinaryField()
    # Counts the saves, so that one tab cannot overwrite what another has saved.
    revision = models.PositiveIntegerField(default=1)
    saved_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("studies:study", args=[self.id])


class Review(models.Model):
    """The computer's analysis of a finished game so far. It can always be computed again."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    # For each position: Blue's expected lead, and its error.
    estimates = models.JSONField(default=list)
    # For each move that was looked into: its number, the dots lost, their error, and the best dot.
    losses = models.JSONField(default=list)
    # When a request began the batch that it has in hand, or 0.
    claimed_at = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.game_id
