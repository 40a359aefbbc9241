from django.db import models
from django.utils import timezone

from games.models.game import Game


class ImportedTree(models.Model):
    """What an imported game has in place of events: its moves, variations and comments."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="imported")
    # As `kropki.tree_json.packed` writes it.
    tree = models.BinaryField()
    imported_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.game_id
