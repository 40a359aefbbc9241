"""Who may read, write and report. Each kind of room says who its chat is for."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from accounts.models import SiteSettings, User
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
    """The id of the class whose own room it is. A pupil can take part in no other room."""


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


def refusal_of(action: Action, audience: Audience, user_id: int | None) -> Refusal | None:
    """Why a user may not do this in a chat, if they may not. Only writing needs a query."""
    if user_id in audience.barred or not (audience.is_open or user_id in audience.members):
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
    return audience.refusal_to_write(author)


def may_read(key: str, user_id: int | None) -> bool:
    return not refusal_of(Action.READ, audience_of(key), user_id)
