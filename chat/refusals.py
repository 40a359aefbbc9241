"""The codes with which a chat says no, and their messages."""

from http import HTTPStatus

from django.utils.translation import gettext_noop

from kropki.sentences import Sentence
from runtime.errors import Refusal

_MESSAGES = {
    "muted": gettext_noop("A moderator has muted you."),
    "no-guest-chat": gettext_noop("Guests cannot chat at the moment. Sign up to chat."),
    "chat-needs-nick": gettext_noop("Enter as a guest, or log in, to chat."),
    "chat-empty": gettext_noop("Write something first."),
    "chat-too-long": gettext_noop("A message may have at most %(characters)d characters."),
    "no-chat": gettext_noop("This game has no chat."),
    "guest-cannot-begin": gettext_noop("Guests cannot begin a conversation. Sign up to write."),
    "cannot-write": gettext_noop("You cannot write to this player."),
    "pupils-may-not-talk": gettext_noop("In your class, pupils can write only to a teacher."),
    "has-blocked": gettext_noop("You have blocked this player. Unblock them to write."),
    "too-many-conversations": gettext_noop(
        "You can begin at most %(count)d conversations a day. Try again later."
    ),
}
_STATUSES = {
    "guest-cannot-begin": HTTPStatus.FORBIDDEN,
    "cannot-write": HTTPStatus.FORBIDDEN,
    "pupils-may-not-talk": HTTPStatus.FORBIDDEN,
    "has-blocked": HTTPStatus.FORBIDDEN,
    "too-many-conversations": HTTPStatus.TOO_MANY_REQUESTS,
}


class ChatRefusal(Refusal):
    def __init__(self, code: str, **values: object) -> None:
        super().__init__(Sentence(_MESSAGES[code], **values), code, _STATUSES.get(code))
