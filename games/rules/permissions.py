"""Who plays on which rules. Accepting is open to everyone, so G2 checks only inviting."""

from http import HTTPStatus

from accounts.models import User
from kropki import Variant
from kropki.sentences import gettext_noop
from runtime.errors import Refusal


class VariantNotAllowed(Refusal):
    code, status = "variant-not-allowed", HTTPStatus.FORBIDDEN
    signing_up_helps = True
    text = gettext_noop("Guests can invite only on territory rules. Sign up to choose others.")


class VariantNotAllowedWithComputer(VariantNotAllowed):
    text = gettext_noop(
        "Guests can play the computer only on territory rules. Sign up to choose others."
    )


def may_invite(user: User | None, variant: Variant) -> bool:
    """None is a visitor, who would become a guest."""
    return variant is Variant.TERRITORY or not (user is None or user.is_guest)


def check_may_invite(user: User, variant: Variant) -> None:
    if not may_invite(user, variant):
        raise VariantNotAllowed
