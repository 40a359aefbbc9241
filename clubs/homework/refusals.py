from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal

_MESSAGES = {
    "too-much-homework": gettext_noop(
        "A class keeps at most %(limit)d pieces of homework. Delete an old one first."
    ),
    "nothing-to-do": gettext_noop("Nothing is left to do in this homework."),
}


class HomeworkRefusal(Refusal):
    def __init__(self, code: str, **values: object) -> None:
        super().__init__(Sentence(_MESSAGES[code], **values), code)
