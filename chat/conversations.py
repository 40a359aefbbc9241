"""Private messages: who may write to whom, and each person's list with its unread counts."""

import re
from collections import Counter
from collections.abc import Collection
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from accounts.models import Privacy, Relationship, User
from accounts.pupils import classrooms_of, may_meet
from chat import access
from chat.models import CONVERSATION_KIND, Chat, Conversation, Line, Member, conversation_key
from chat.notifications import MESSAGE
from chat.refusals import ChatRefusal
from notifications.services import notify
from realtime.rooms import split_key
from runtime.errors import Refusal
from runtime.id_lists import among

MAX_BEGUN_A_DAY = 20
PAGE_SIZE = 30
_ROOM_ID = re.compile(r"([1-9][0-9]{0,17})-([1-9][0-9]{0,17})")


class ListPage(NamedTuple):
    rows: list[tuple[Conversation, Line | None]]
    """Each with its last line, unless a moderator has removed that."""
    earlier: int | None
    """The `before` of the next page."""


def list_page(user: User, before: int | None) -> ListPage:
    own = Conversation.objects.listed().filter(user=user).select_related("other")
    own = own.filter(last_line_id__lt=before) if before else own
    found = list(own.order_by("-last_line_id")[: PAGE_SIZE + 1])
    shown = found[:PAGE_SIZE]
    lines = Line.objects.filter(is_removed=False).in_bulk([each.last_line_id for each in shown])
    rows = [(each, lines.get(each.last_line_id)) for each in shown]
    return ListPage(rows, shown[-1].last_line_id if len(found) > PAGE_SIZE else None)


def unread_by_user(user_ids: Collection[int]) -> Counter[int | None]:
    unread = Conversation.objects.listed().filter(user__in=among(user_ids), unread__gt=0)
    return Counter(dict(unread.values_list("user").annotate(Sum("unread"))))


def _refusal_to_write(author: User, recipient: User) -> Refusal | None:
    """A player's choice of who may write to them does not bind those whom they have written to."""
    if author.relationships.filter(other=recipient, kind=Relationship.Kind.BLOCKS).exists():
        return ChatRefusal("has-blocked")
    theirs = Conversation.objects.filter(user=recipient, other=author).first()
    if author.is_guest and not theirs:
        return ChatRefusal("guest-cannot-begin")
    is_welcome = (theirs and theirs.has_written) or Privacy.of(recipient.pk).lets_write(author)
    is_blocked = Relationship.objects.has_block_between(author, recipient)
    if recipient.is_banned or is_blocked or not is_welcome:
        return ChatRefusal("cannot-write")
    return None if theirs else _refusal_to_begin(author.pk, recipient.pk)


def may_write(author: User, recipient: User) -> bool:
    audience = access.audience_of(conversation_key(author.pk, recipient.pk))
    return not access.refusal_of(access.Action.WRITE, audience, author.pk)


def add_line(line: Line) -> None:
    """Call it in the transaction that stores the line, with its chat locked."""
    author_id = line.author_id
    [recipient_id] = set(_people_of(line.chat_id)) - {author_id}
    own = Conversation.objects.filter(user=author_id, other=recipient_id)
    if not own.update(last_line_id=line.pk, has_written=True):
        _begin(line, recipient_id)
    theirs = Conversation.objects.filter(user=recipient_id, other=author_id)
    theirs.update(last_line_id=line.pk, unread=F("unread") + 1)
    url = theirs.select_related("other").get().get_absolute_url()
    notify(MESSAGE, recipient_id, url, line.pk, author_id)


@transaction.atomic
def recount(key: str, user_id: int | None = None) -> None:
    """Counts again what is unread, for one of the two people or for both."""
    # Locked, so that no line is stored between the count and its writing.
    list(Chat.objects.select_for_update(no_key=True).filter(key=key))
    people = _people_of(key)
    for side in Conversation.objects.filter(
        user__in=[user_id] if user_id else people, other__in=people
    ):
        marker = Member.objects.filter(chat=key, user=side.user_id).first()
        later = Line.objects.filter(chat=key, pk__gt=marker.read_up_to if marker else 0)
        side.unread = later.filter(is_removed=False).exclude(author=side.user_id).count()
        side.save(update_fields=["unread"])
        if not side.unread:
            # Or the next message would be taken for one that has been announced.
            side.user.notifications.filter(kind=MESSAGE.name, actor=side.other_id).delete()


def _begin(line: Line, recipient_id: int) -> None:
    # Locked, so that conversations that are begun at once are counted one after another.
    User.objects.lock(line.author_id)
    if refusal := _refusal_to_begin(line.author_id, recipient_id):
        raise refusal
    create = partial(Conversation.objects.create, last_line_id=line.pk)
    create(user_id=line.author_id, other_id=recipient_id, has_written=True, begun_at=line.sent_at)
    create(user_id=recipient_id, other_id=line.author_id)


def _refusal_to_begin(author_id: int, recipient_id: int) -> Refusal | None:
    # A teacher may have to write to everyone in a class.
    if classrooms_of([recipient_id]):
        return None
    since = timezone.now() - timedelta(days=1)
    if Conversation.objects.filter(user=author_id, begun_at__gt=since).count() < MAX_BEGUN_A_DAY:
        return None
    refusal = ChatRefusal("too-many-conversations", count=MAX_BEGUN_A_DAY)
    refusal.retry_after_seconds = 60 * 60
    return refusal


def _people_of(key: str) -> list[int]:
    return _ids_in(split_key(key)[1])


def _ids_in(room_id: str) -> list[int]:
    found = _ROOM_ID.fullmatch(room_id)
    return [*map(int, found.groups())] if found and int(found[1]) < int(found[2]) else []


def _audience(room_id: str) -> access.Audience | None:
    ids = _ids_in(room_id)
    people = User.objects.in_bulk(ids)
    if not ids or len(people) < len(ids):
        return None

    def refusal(author: User) -> Refusal | None:
        [recipient_id] = people.keys() - {author.pk}
        return _refusal_to_write(author, people[recipient_id])

    if not may_meet(*people.values()):
        return None
    classrooms = [each.classroom_id for each in people.values() if each.is_pupil]
    return access.Audience(
        dict.fromkeys(ids, ""),
        is_open=False,
        refusal_to_write=refusal,
        classroom=classrooms[0] if classrooms else None,
        is_with_teacher=len(classrooms) == 1,
    )


access.register(CONVERSATION_KIND, _audience)
