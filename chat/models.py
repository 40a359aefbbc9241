from django.conf import settings
from django.db import models

MAX_KEY_LENGTH = 64
MAX_LINE_LENGTH = 500


class Chat(models.Model):
    """The lines of one room. It is created with the first."""

    # The room's key.
    key = models.CharField(primary_key=True, max_length=MAX_KEY_LENGTH)
    # Counts posts and removals, so that a worker can tell cheaply whether it has missed one.
    revision = models.BigIntegerField(default=0)


class Member(models.Model):
    """How far one of a chat's members has read."""

    chat = models.ForeignKey(Chat, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="chat_memberships"
    )
    # A line's id.
    read_up_to = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_marker_a_chat", fields=["chat", "user"])]


class Line(models.Model):
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="lines", db_index=False)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="chat_lines", db_index=False
    )
    # The author's, among the chat's members. A spectator has none.
    colour = models.CharField(max_length=4, blank=True)
    text = models.CharField(max_length=MAX_LINE_LENGTH)
    # A digest of the command's id, so that a line that is sent again is stored once.
    command = models.CharField(max_length=32)
    sent_at = models.DateTimeField()
    is_removed = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(name="chat_lines", fields=["chat", "-id"]),
            models.Index(name="chat_by_time", fields=["chat", "sent_at"]),
            models.Index(name="chat_by_author", fields=["author", "sent_at"]),
            models.Index(
                name="chat_removed", fields=["chat", "-id"], condition=models.Q(is_removed=True)
            ),
        ]
        constraints = [models.UniqueConstraint(name="line_said_once", fields=["author", "command"])]

    def __str__(self) -> str:
        return self.text
