from django.conf import settings
from django.db import models

from games.models.game import Game

MAX_NOTES_LENGTH = 10_000


class Vacation(models.Model):
    """A time for which a member's correspondence clocks stand still."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="vacations")
    starts_at = models.DateTimeField()
    # Brought forward if the member comes back early.
    ends_at = models.DateTimeField()


class PrivateBoard(models.Model):
    """What one player of a correspondence game keeps for themselves."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    colour = models.CharField(max_length=4)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="private_boards"
    )
    notes = models.TextField(blank=True)
    # Conditional moves: lists in which the opponent's move and its answer take turns.
    lines = models.JSONField(default=list)
    # The position that the lines start from, as the seq of its event. In any other they are void.
    position_seq = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_private_board_a_side", fields=["game", "colour"])
        ]

    def lines_at(self, position_seq: int) -> list[list[str]]:
        return self.lines if position_seq == self.position_seq else []
