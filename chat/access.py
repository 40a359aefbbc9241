"""Who may read, write and report. Each kind of room says who its chat is for."""

from collections.abc import Callable, Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple

from accounts.models import Membership, SiteSettings, User
from accounts.pupils import classrooms_of
from chat.models import MAX_KEY_LENGTH
from chat.refusals import ChatRefusal
from realtime.refusals import SocketRefusal
from realtime.rooms import split_key
from runtime.errors import Refusal


class Audience(NamedTuple):
    members: Mapping[int, str] = {}
    """Maps the id of each user who belongs there to the colour of their lines, or to ""."""
    is_open: bool = True
    """Whether anyone else who has its key may take part."""
    hides_spectators: bool = False
    """Whether its members see only the lines that have a colour."""
    barred: frozenset[int] = frozenset()
    """The users who may not take part for now, even if they are members."""
    refusal_to_write: Callable[[User], Refusal | None] = lambda author: None
    """The room's own reasons, besides those that hold in every chat."""
    classroom: str | None = None
    """The id of the class whose own room it is.

    Nobody outside the class can then take part, and a pupil can take part in no other room.
    """
    is_with_teacher: bool = False
    """Whether only a teacher reads what a pupil writes there, which is always allowed."""


class Action(Enum):
    READ = auto()
    WRITE = auto()
    REPORT = auto()


_NOBODY = Audience(is_open=False)
_rules: dict[str, Callable[[str], Audience | None]] = {}


def register(kind: str, rule: Callable[[str], Audience | None]) -> None:
    """The rule is given a room's id, in a database thread. It returns None if there is no room."""
    _rules[kind] = rule


def audience_of(key: str) -> Audience:
    kind, room_id = split_key(key)
    if kind not in _rules or len(key) > MAX_KEY_LENGTH:
        return _NOBODY
    return _rules[kind](room_id) or _NOBODY


def readers_among(audience: Audience, user_ids: Collection[int | None]) -> list[int | None]:
    """Those who may take part in a chat at all, with one query for any number."""
    welcome = [
        pk
        for pk in user_ids
        if pk not in audience.barred and (audience.is_open or pk in audience.members)
    ]
    if audience.classroom is None:
        pupils = classrooms_of(welcome)
        return [pk for pk in welcome if pk not in pupils]
    in_class = Membership.objects.current().filter(club=audience.classroom)
    people = set(in_class.values_list("user", flat=True))
    return [pk for pk in welcome if pk in people]


def refusal_of(action: Action, audience: Audience, user_id: int | None) -> Refusal | None:
    """Why a user may not do this in a chat, if they may not."""
    if not readers_among(audience, [user_id]):
        return SocketRefusal("not-found")
    if action is Action.READ:
        return None
    if user_id is None:
        return ChatRefusal("chat-needs-nick")
    if action is Action.REPORT:
        return None
    author = User.objects.filter(pk=user_id, is_banned=False).first()
    if author is None:
        return ChatRefusal("chat-needs-nick")
    if author.is_muted:
        return ChatRefusal("muted")
    if author.is_guest and not SiteSettings.current().guests_may_chat:
        return ChatRefusal("no-guest-chat")
    if author.classroom and not (author.classroom.pupils_may_talk or audience.is_with_teacher):
        return ChatRefusal("pupils-may-not-talk")
    return audience.refusal_to_write(author)


def may_read(key: str, user_id: int | None) -> bool:
    return not refusal_of(Action.READ, audience_of(key), user_id)
