from typing import Any

from django.db import models

from games.models.game import Game


class Event(models.Model):
    """One thing that happened in a game. docs/protocol.md describes `data`."""

    VERSION = 1

    game = models.ForeignKey(Game, models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    version = models.PositiveSmallIntegerField(default=VERSION)
    data = models.JSONField()
    # A digest of the sender's colour and the command's id, which may be any text.
    command = models.CharField(max_length=32, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_event_a_seq", fields=["game", "seq"]),
        ]
        indexes = [models.Index(name="event_command", fields=["game", "command"])]

    def __str__(self) -> str:
        return f"{self.game_id} #{self.seq}"

    @staticmethod
    def between(game_id: str, after: int, last: int) -> list[dict[str, Any]]:
        events = Event.objects.filter(game_id=game_id, seq__gt=after, seq__lte=last)
        return list(events.order_by("seq").values_list("data", flat=True))
