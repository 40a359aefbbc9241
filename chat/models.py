from django.conf import settings
from django.db import models

from games.models import Game

MAX_LINE_LENGTH = 500


def room_columns(room: str | None) -> dict[str, str | None]:
    """A room is a game's id, None for the lobby, or another app's name, which has a hyphen."""
    return (
        {"game_id": None, "room": room} if room and "-" in room else {"game_id": room, "room": ""}
    )


class Line(models.Model):
    # With neither of these two, it is the lobby's.
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+", db_index=False)
    room = models.CharField(max_length=32, blank=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="chat_lines", db_index=False
    )
    # The author's seat. A line with none is hidden from the players until the game ends.
    colour = models.CharField(max_length=4, blank=True)
    text = models.CharField(max_length=MAX_LINE_LENGTH)
    # A digest of the command's id, so that a line that is sent again is stored once.
    command = models.CharField(max_length=32)
    sent_at = models.DateTimeField()
    is_removed = models.BooleanField(default=False)
    changed_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(name="chat_room", fields=["game", "room", "-id"])]
        constraints = [models.UniqueConstraint(name="line_said_once", fields=["author", "command"])]

    def __str__(self) -> str:
        return self.text
