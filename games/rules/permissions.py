"""Who plays on which rules. Accepting is open to everyone, so G2 checks only inviting."""

from http import HTTPStatus

from accounts.models import User
from kropki import Variant
from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal


class VariantNotAllowed(Refusal):
    code, status = "variant-not-allowed", HTTPStatus.FORBIDDEN
    signing_up_helps = True

    def __init__(self) -> None:
        text = gettext_noop("Guests can invite only on territory rules. Sign up to choose others.")
        super().__init__(Sentence(text))


def check_computer_plays(variant: Variant) -> None:
    if variant is not Variant.TERRITORY:
        message = Sentence(gettext_noop("The computer plays only on territory rules."))
        raise Refusal(message, VariantNotAllowed.code, VariantNotAllowed.status)


def may_invite(user: User, variant: Variant) -> bool:
    return variant is Variant.TERRITORY or not user.is_guest


def check_may_invite(user: User, variant: Variant) -> None:
    if not may_invite(user, variant):
        raise VariantNotAllowed
