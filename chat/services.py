import re
import unicodedata
from collections.abc import Callable
from hashlib import blake2s
from typing import TypeVar, cast

from django.db import transaction
from django.db.models import F, Model
from django.db.models.signals import post_delete
from django.dispatch import Signal
from django.utils import timezone

from accounts import rate_limits
from accounts.text import is_blank
from chat import conversations
from chat.access import Action, audience_of, refusal_of
from chat.messages import PostLine
from chat.models import MAX_LINE_LENGTH, MAX_MESSAGE_LENGTH, Chat, Line, Member, is_conversation
from chat.refusals import ChatRefusal
from realtime import rooms
from realtime.refusals import SocketRefusal

Owner = TypeVar("Owner", bound=Model)

CHAT_KIND = "chat"
"""Of the rooms that show a chat. Their id is its key."""

line_stored = Signal()
"""Sent inside the transaction that stores a `line`."""

# Control codes, and the marks that would turn the rest of the page's text round.
_UNWANTED = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def new_line(user_id: int | None, key: str, request: PostLine) -> Line | None:
    """Checks a line and returns it unsaved, or None if it is stored already. Raises `Refusal`."""
    audience = audience_of(key)
    if refusal := refusal_of(Action.WRITE, audience, user_id):
        raise refusal
    author_id = cast(int, user_id)
    line = Line(
        chat_id=key,
        author_id=author_id,
        colour=audience.members.get(author_id, ""),
        text=_cleaned(request.text, is_message=is_conversation(key)),
        command=blake2s(f"{key} {request.id}".encode(), digest_size=16).hexdigest(),
        sent_at=timezone.now(),
    )
    return None if _is_stored(line) else line


def count_against_rate(line: Line) -> None:
    try:
        rate_limits.hit("chat", str(line.author_id))
    except rate_limits.RateLimitExceeded as error:
        raise SocketRefusal.too_many_messages(error.rate) from None


@transaction.atomic
def store(line: Line) -> None:
    Chat.objects.bulk_create([Chat(key=line.chat_id)], ignore_conflicts=True)
    # This locks the chat, so a copy that another worker has is either stored by now or waits.
    _revise(line.chat_id)
    if not _is_stored(line):
        line.save()
        if is_conversation(line.chat_id):
            conversations.add_line(line)
        line_stored.send(Line, line=line)


@transaction.atomic
def remove(line_id: int) -> bool:
    """Hides a line from everyone. Returns False if it was removed already."""
    line = Line.objects.filter(pk=line_id)
    if is_removed_now := bool(line.filter(is_removed=False).update(is_removed=True)):
        _revise(key := line.get().chat_id)
        if is_conversation(key):
            conversations.recount(key)
    return is_removed_now


@transaction.atomic
def mark_read(user_id: int, key: str, line_id: int) -> None:
    """Moves a member's marker, but never back, nor past the last line."""
    if user_id in audience_of(key).members and Line.objects.filter(chat=key, pk=line_id).exists():
        member, is_new = Member.objects.get_or_create(
            chat_id=key, user_id=user_id, defaults={"read_up_to": line_id}
        )
        behind = Member.objects.filter(pk=member.pk, read_up_to__lt=line_id)
        if (behind.update(read_up_to=line_id) or is_new) and is_conversation(key):
            conversations.recount(key, user_id)


def delete_with(model: type[Owner], key_of: Callable[[Owner], str]) -> None:
    """Has the chat of each of a model's objects deleted with it."""

    def delete_chat(instance: Owner, **signal: object) -> None:
        Chat.objects.filter(key=key_of(instance)).delete()

    post_delete.connect(delete_chat, model, weak=False)


def _cleaned(text: str, *, is_message: bool) -> str:
    """A private message may be longer than other lines, and keeps its line breaks."""
    limit = MAX_MESSAGE_LENGTH if is_message else MAX_LINE_LENGTH
    # Composing accents takes time that grows with the square of their number.
    if len(text) > 4 * limit:
        raise ChatRefusal("chat-too-long", characters=limit)
    text = unicodedata.normalize("NFC", text)
    parts = text.splitlines() if is_message else [text]
    text = "\n".join(_UNWANTED.sub(" ", part) for part in parts).strip()
    if is_blank(text):
        raise ChatRefusal("chat-empty")
    if len(text) > limit:
        raise ChatRefusal("chat-too-long", characters=limit)
    return text


def _is_stored(line: Line) -> bool:
    return Line.objects.filter(author=line.author_id, command=line.command).exists()


def _revise(key: str) -> None:
    Chat.objects.filter(key=key).update(revision=F("revision") + 1)
    rooms.changed(rooms.room_key(CHAT_KIND, key))
