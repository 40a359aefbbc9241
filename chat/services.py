import re
import unicodedata
from hashlib import blake2s

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from accounts import rate_limits
from accounts.models import SiteSettings, User
from accounts.text import is_blank
from chat.models import MAX_LINE_LENGTH, Line, room_columns
from games import notifications
from games.play import commands
from games.play.refusals import GameRefusal
from kropki import Colour

line_stored = Signal()
"""Sent inside the transaction that stores a `line` in another app's room."""

# Control codes, and the marks that would turn the rest of the page's text round.
_UNWANTED = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def new_line(
    user_id: int | None, room: str | None, colour: Colour | None, chat: commands.Chat
) -> Line | None:
    """Checks a line and returns it unsaved, or None if it is stored already. Raises `Refusal`."""
    author = _author_allowed_to_chat(user_id)
    # Composing accents takes time that grows with the square of their number.
    if len(chat.text) > 4 * MAX_LINE_LENGTH:
        raise GameRefusal("chat-too-long", characters=MAX_LINE_LENGTH)
    text = _UNWANTED.sub(" ", unicodedata.normalize("NFC", chat.text)).strip()
    if is_blank(text):
        raise GameRefusal("chat-empty")
    if len(text) > MAX_LINE_LENGTH:
        raise GameRefusal("chat-too-long", characters=MAX_LINE_LENGTH)
    digest = blake2s(f"{room} {chat.id}".encode(), digest_size=16).hexdigest()
    if Line.objects.filter(author=author, command=digest).exists():
        return None
    now = timezone.now()
    return Line(
        **room_columns(room),
        author=author,
        colour=colour or "",
        text=text,
        command=digest,
        sent_at=now,
        changed_at=now,
    )


def count_against_rate(line: Line) -> None:
    try:
        rate_limits.hit("chat", str(line.author_id))
    except rate_limits.RateLimitExceeded as error:
        raise GameRefusal.too_many_messages(error.rate) from None


@transaction.atomic
def store(line: Line) -> None:
    # The time of storing, since other workers look only for recent changes.
    line.changed_at = timezone.now()
    Line.objects.bulk_create([line], ignore_conflicts=True)
    if line.game_id and line.colour:
        notifications.tell_of_chat(line.game_id, Colour(line.colour), line.command)
    if line.room:
        line_stored.send(Line, line=line)


def remove(line_id: int) -> bool:
    """Hides a line from everyone. Returns False if it was removed already."""
    shown = Line.objects.filter(pk=line_id, is_removed=False)
    return bool(shown.update(is_removed=True, changed_at=timezone.now()))


def _author_allowed_to_chat(user_id: int | None) -> User:
    author = User.objects.filter(pk=user_id, is_banned=False).first() if user_id else None
    if author is None:
        raise GameRefusal("chat-needs-nick")
    if author.is_muted:
        raise GameRefusal("muted")
    if author.is_guest and not SiteSettings.current().guests_may_chat:
        raise GameRefusal("no-guest-chat")
    return author
