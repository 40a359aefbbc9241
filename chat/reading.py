"""Which lines of a chat each reader sees."""

from collections.abc import Collection
from functools import cache, partial
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.html import urlize

from accounts.models import Relationship
from chat.access import Action, Audience, audience_of, readers_among, refusal_of
from chat.models import Chat, Line, Member, is_conversation
from chat.wire import ChatLine
from runtime import timestamps

PAGE_SIZE = 100


class Page(NamedTuple):
    lines: list[ChatLine]
    earlier: int = 0
    """The `before` of the page that precedes it, or 0 if none does."""
    removed: frozenset[int] = frozenset()
    """The ids of the latest lines before it that a moderator has removed."""
    read_up_to: int | None = None
    """None for a reader who is no member."""


def pages_for(
    key: str, user_ids: Collection[int | None], before: int | None = None
) -> dict[int | None, Page]:
    """The latest lines for each of these users who may read them, in a few queries for all."""
    audience = audience_of(key)
    readers = readers_among(audience, user_ids)
    blocked = Relationship.objects.by_owner(Relationship.Kind.BLOCKS, [*filter(None, readers)])
    members = [pk for pk in readers if pk in audience.members]
    markers = Member.objects.filter(chat=key, user__in=members).values_list("user", "read_up_to")
    read_up_to = dict.fromkeys(members, 0) | dict(markers)
    load = cache(partial(_load, key, before))
    pages = {}
    for reader in readers:
        page, authors = load(_is_shielded(audience, reader))
        lines = [line for line in page.lines if authors[line["id"]] not in blocked[reader]]
        pages[reader] = page._replace(lines=lines, read_up_to=read_up_to.get(reader))
    return pages


def line_to_report(key: str, line_id: int, user_id: int) -> Line | None:
    """Lines are numbered in order, so only the key proves that the reporter knows the chat."""
    audience = audience_of(key)
    if refusal_of(Action.REPORT, audience, user_id):
        return None
    return _lines(key, _is_shielded(audience, user_id)).filter(pk=line_id, is_removed=False).first()


def revisions_of(keys: Collection[str]) -> dict[str, int]:
    """A chat in which nobody has written has none."""
    return dict(Chat.objects.filter(key__in=keys).values_list("key", "revision"))


def _is_shielded(audience: Audience, user_id: int | None) -> bool:
    return audience.hides_spectators and user_id in audience.members


def _lines(key: str, is_shielded: bool) -> QuerySet[Line]:
    lines = Line.objects.filter(chat=key).order_by("-id")
    return lines.exclude(colour="") if is_shielded else lines


def _load(key: str, before: int | None, is_shielded: bool) -> tuple[Page, dict[int, int]]:
    """Returns a page, and the id of each line's author."""
    lines = _lines(key, is_shielded)
    shown = (lines.filter(pk__lt=before) if before else lines).filter(is_removed=False)
    latest = list(shown.select_related("author")[: PAGE_SIZE + 1])
    page = Page([_line_json(line) for line in reversed(latest[:PAGE_SIZE])])
    if len(latest) > PAGE_SIZE:
        earlier = page.lines[0]["id"]
        removed = lines.filter(is_removed=True, pk__lt=earlier).values_list("pk", flat=True)
        page = Page(page.lines, earlier, frozenset(removed[:PAGE_SIZE]))
    return page, {line.pk: line.author_id for line in latest}


def _line_json(line: Line) -> ChatLine:
    plain: ChatLine = {
        "id": line.pk,
        "nick": line.author.nick,
        "bot": line.author.is_bot,
        "colour": line.colour or None,
        "text": line.text,
        "at": timestamps.from_datetime(line.sent_at),
    }
    if is_conversation(line.chat_id):
        return {**plain, "html": urlize(line.text, nofollow=True, autoescape=True)}
    return plain
