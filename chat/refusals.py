"""The codes with which a chat says no, and their messages."""

from django.utils.translation import gettext_noop

from kropki.sentences import Sentence
from runtime.errors import Refusal

_MESSAGES = {
    "muted": gettext_noop("A moderator has switched off your chat."),
    "no-guest-chat": gettext_noop("Guests cannot chat just now. Sign up to chat."),
    "chat-needs-nick": gettext_noop("Enter as a guest, or log in, to chat."),
    "chat-empty": gettext_noop("Write something first."),
    "chat-too-long": gettext_noop("A line may have at most %(characters)d characters."),
}


class ChatRefusal(Refusal):
    def __init__(self, code: str, **values: object) -> None:
        super().__init__(Sentence(_MESSAGES[code], **values), code)
