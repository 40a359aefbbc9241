"""The codes with which any socket says no, and their messages."""

from http import HTTPStatus
from typing import Self

from django.utils.functional import lazy
from django.utils.translation import gettext_noop
from limits import RateLimitItem

from kropki.sentences import Sentence
from runtime.errors import BadFields, Refusal

_MESSAGES = {
    "bad-message": gettext_noop("The message was not understood: %(fault)s"),
    "message-too-large": gettext_noop("A message may be at most %(kilobytes)d KB."),
    "too-many-messages": gettext_noop("Slow down: at most %(count)d messages in %(seconds)d s."),
    "not-found": gettext_noop("There is nothing at this address."),
    "unavailable": gettext_noop(
        "The server cannot save anything right now. Try again in a moment."
    ),
}
_STATUSES = {
    "too-many-messages": HTTPStatus.TOO_MANY_REQUESTS,
    "not-found": HTTPStatus.NOT_FOUND,
    "unavailable": HTTPStatus.SERVICE_UNAVAILABLE,
}


class SocketRefusal(Refusal):
    status = HTTPStatus.BAD_REQUEST

    def __init__(self, code: str, **values: object) -> None:
        super().__init__(Sentence(_MESSAGES[code], **values), code, _STATUSES.get(code))

    @classmethod
    def bad_message(cls, refusal: BadFields) -> Self:
        # Lazy, because a socket's language is active only while it sends.
        return cls("bad-message", fault=lazy(lambda: refusal.faults, str)())

    @classmethod
    def too_many_messages(cls, rate: RateLimitItem) -> Self:
        refusal = cls("too-many-messages", count=rate.amount, seconds=rate.get_expiry())
        refusal.retry_after_seconds = rate.get_expiry()
        return refusal
