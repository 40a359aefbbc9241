"""The codes with which a club says no, and their messages."""

from http import HTTPStatus

from django.utils.translation import gettext_noop

from kropki.sentences import Sentence
from runtime.errors import Refusal

_FORBIDDEN = {
    "not-leader": gettext_noop("Only the club's leaders can do that."),
    "not-teacher": gettext_noop("Only the class's teachers can do that."),
}
_MESSAGES = {**_FORBIDDEN}


class ClubRefusal(Refusal):
    def __init__(self, code: str, **values: object) -> None:
        status = HTTPStatus.FORBIDDEN if code in _FORBIDDEN else None
        super().__init__(Sentence(_MESSAGES[code], **values), code, status)
