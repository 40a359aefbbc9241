from __future__ import annotations

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from accounts.models import Relationship
from accounts.pupils import kept_apart

MAX_KEY_LENGTH = 64
MAX_LINE_LENGTH = 500
MAX_MESSAGE_LENGTH = 2000
CONVERSATION_KIND = "conversation"
_CONVERSATION_PREFIX = f"{CONVERSATION_KIND}-"


def conversation_key(one_id: int, other_id: int) -> str:
    return f"{_CONVERSATION_PREFIX}{min(one_id, other_id)}-{max(one_id, other_id)}"


def is_conversation(key: str) -> bool:
    return key.startswith(_CONVERSATION_PREFIX)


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


class LineQuerySet(models.QuerySet["Line"]):
    def visible_to_staff(self) -> LineQuerySet:
        """Of a private message, staff see only the copy that a report quotes."""
        return self.exclude(chat__key__startswith=_CONVERSATION_PREFIX)


class Line(models.Model):
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="lines", db_index=False)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="chat_lines", db_index=False
    )
    # The author's, among the chat's members. A spectator has none.
    colour = models.CharField(max_length=4, blank=True)
    text = models.TextField()
    # A digest of the command's id, so that a line that is sent again is stored once.
    command = models.CharField(max_length=32)
    sent_at = models.DateTimeField()
    is_removed = models.BooleanField(default=False)

    objects = LineQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(name="chat_lines", fields=["chat", "-id"]),
            models.Index(name="chat_by_time", fields=["chat", "sent_at"]),
            models.Index(name="chat_by_author", fields=["author", "sent_at"]),
            models.Index(name="chat_removed", fields=["chat", "-id"], condition=Q(is_removed=True)),
        ]
        constraints = [models.UniqueConstraint(name="line_said_once", fields=["author", "command"])]

    def __str__(self) -> str:
        return self.text


class ConversationQuerySet(models.QuerySet["Conversation"]):
    def listed(self) -> ConversationQuerySet:
        """Every list and count starts here, so that they cannot disagree."""
        blocks = Relationship.objects.filter(
            owner=OuterRef("user"), other=OuterRef("other"), kind=Relationship.Kind.BLOCKS
        )
        return self.filter(~Exists(blocks), ~kept_apart("user", "other"), other__is_banned=False)


class Conversation(models.Model):
    """One person's side of their private messages with another. The messages are a chat's lines."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="conversations", db_index=False
    )
    other = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    last_line_id = models.BigIntegerField(default=0)
    # The other's lines after the user's read marker.
    unread = models.PositiveIntegerField(default=0)
    has_written = models.BooleanField(default=False)
    # Set only for the one who wrote first.
    begun_at = models.DateTimeField(null=True)

    objects = ConversationQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(name="conversation_list", fields=["user", "-last_line_id"]),
            models.Index(
                name="conversation_unread", fields=["user", "unread"], condition=Q(unread__gt=0)
            ),
        ]
        constraints = [models.UniqueConstraint(name="one_side_a_pair", fields=["user", "other"])]

    def get_absolute_url(self) -> str:
        return reverse("chat:conversation", args=[self.other.nick])

    @property
    def key(self) -> str:
        return conversation_key(self.user_id, self.other_id)
