"""The codes with which a club says no, and their messages."""

from http import HTTPStatus

from django.utils.translation import gettext_noop

from kropki.sentences import Sentence
from runtime.errors import Refusal

_FORBIDDEN = {
    "not-leader": gettext_noop("Only the club's leaders can do that."),
    "not-teacher": gettext_noop("Only the class's teachers can do that."),
    "muted": gettext_noop("A moderator has muted you."),
    "members-only": gettext_noop("This is for members. Sign up, and your games stay yours."),
    "wrong-code": gettext_noop("That is not the club's code. Ask one of its leaders."),
    "removed": gettext_noop("The club's leaders have removed you, so only they can let you back."),
    "senior-leader": gettext_noop("You cannot remove a leader who joined before you."),
}
_MESSAGES = {
    **_FORBIDDEN,
    "club-full": gettext_noop("A club can have at most %(count)d members."),
    "too-many-clubs": gettext_noop("One person can be in at most %(count)d clubs and classes."),
    "too-many-leaders": gettext_noop("There can be at most %(count)d leaders or teachers."),
    "last-leader": gettext_noop("Make someone else a leader first, or delete the club."),
    "last-teacher": gettext_noop("Add another teacher first, or delete the class."),
    "no-such-member": gettext_noop("That person is no longer here."),
    "cannot-lead": gettext_noop("This player cannot be made a leader or a teacher."),
    "no-invitation": gettext_noop("This invitation has been withdrawn."),
    "nobody-to-pair": gettext_noop(
        "At least two pupils must have the site open, and not be playing already."
    ),
}


class ClubRefusal(Refusal):
    def __init__(self, code: str, **values: object) -> None:
        status = HTTPStatus.FORBIDDEN if code in _FORBIDDEN else None
        super().__init__(Sentence(_MESSAGES[code], **values), code, status)
