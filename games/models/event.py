from itertools import chain

from django.db import connection, models

from games.models.game import Game


class Event(models.Model):
    """One thing that happened in a game. `games.play.events` reads it."""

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

    @staticmethod
    def applied_command_seqs(commands: list[tuple[str, str]]) -> dict[str, int]:
        """Maps a game's id to the seq of a command that was already applied.

        Each command is a game's id and a digest. Every move asks this, so it is written as SQL.
        """
        wanted = " OR ".join(["(game_id = %s AND command = %s)"] * len(commands))
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT game_id, seq FROM games_event WHERE {wanted}", [*chain(*commands)]
            )
            return dict(cursor.fetchall())


class PackedEvents(models.Model):
    """A finished game's events in one row, which takes the place of their own."""

    VERSION = 1

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="packed")
    version = models.PositiveSmallIntegerField(default=VERSION)
    # The columns of `Event`, as `games.play.columns` writes them.
    data = models.BinaryField()
