"""The codes with which a study says no, and their messages."""

from http import HTTPStatus

from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal
from studies import limits

_MESSAGES = {
    "not-an-editor": gettext_noop("You may not edit this study."),
    "not-the-presenter": gettext_noop("Someone else is presenting now."),
    "chapter-gone": gettext_noop("The chapter has been deleted."),
    "own-game": gettext_noop("This chapter follows your game. It opens when the game ends."),
    "position-gone": gettext_noop("Someone has removed that position."),
    "step-changed": gettext_noop("Someone has changed that move."),
    "comment-changed": gettext_noop("Someone else changed the comment first."),
    "built-upon": gettext_noop("Someone has added to it since, so it stays."),
    "first-position": gettext_noop("The first position cannot be removed or replaced."),
    "played-move": gettext_noop("The moves of a running game cannot be changed."),
    "too-far-back": gettext_noop("A move can be corrected only if at most %(limit)d steps follow."),
    "too-many-steps": gettext_noop("A chapter holds at most %(limit)d steps."),
    "study-full": gettext_noop("A study holds at most %(limit)d MB. Start another one."),
    "too-many-chapters": gettext_noop("A study may have at most %(limit)d chapters."),
    "too-many-members": gettext_noop("A study may have at most %(limit)d members."),
    "too-many-studies": gettext_noop("You have %(limit)d studies. Delete one first."),
    "club-full": gettext_noop("There are %(limit)d studies here already. Remove one first."),
    "last-chapter": gettext_noop("A study needs at least one chapter."),
    "cannot-present": gettext_noop("That player cannot open this study."),
    "cannot-add": gettext_noop("You cannot add that player."),
    "cannot-list": gettext_noop("A moderator has ruled that this cannot be in the library."),
    "not-finished": gettext_noop("The game is not over yet."),
    "not-a-leader": gettext_noop("Only the club's leaders can do that."),
    "cannot-share": gettext_noop("You cannot share studies while you are muted."),
    "no-writing": gettext_noop("In your class's studies you can play and mark, but not write."),
    "pupil-game": gettext_noop("A pupil's game can be studied together only within their class."),
}
_LIMITS = {
    "too-far-back": limits.MAX_STEPS_AT_ONCE,
    "too-many-steps": limits.MAX_STEPS,
    "study-full": limits.MAX_MEGABYTES,
    "too-many-chapters": limits.MAX_CHAPTERS,
    "too-many-members": limits.MAX_MEMBERS,
    "too-many-studies": limits.MAX_STUDIES,
    "club-full": limits.MAX_CLUB_STUDIES,
}
_FORBIDDEN = {
    *("not-an-editor", "own-game", "cannot-add", "cannot-list"),
    *("not-a-leader", "cannot-share", "no-writing", "pupil-game"),
}


class StudyRefusal(Refusal):
    def __init__(self, code: str) -> None:
        values = {"limit": _LIMITS[code]} if code in _LIMITS else {}
        status = HTTPStatus.FORBIDDEN if code in _FORBIDDEN else None
        super().__init__(Sentence(_MESSAGES[code], **values), code, status)
