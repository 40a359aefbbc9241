from itertools import chain
from typing import Any

from django.db import connection, models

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

    @staticmethod
    def seqs_of_commands(commands: list[tuple[str, str]]) -> dict[str, int]:
        """By game, for those pairs of a game and a digest that are stored. Every move asks this."""
        wanted = " OR ".join(["(game_id = %s AND command = %s)"] * len(commands))
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT game_id, seq FROM games_event WHERE {wanted}", [*chain(*commands)]
            )
            return dict(cursor.fetchall())
