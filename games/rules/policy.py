"""Who plays on which rules. Accepting is open to everyone, so G2 checks only inviting."""

from django.utils.translation import gettext as _

from accounts.models import User
from kropki import Variant


class VariantClosed(Exception):
    signing_up_helps = True

    def __str__(self) -> str:
        return _("Guests can invite only on territory rules. Sign up to choose others.")


class NotForTheComputer(VariantClosed):
    signing_up_helps = False

    def __str__(self) -> str:
        return _("The computer plays only on territory rules.")


def check_computer_plays(variant: Variant) -> None:
    if variant is not Variant.TERRITORY:
        raise NotForTheComputer


def may_invite(user: User, variant: Variant) -> bool:
    return variant is Variant.TERRITORY or not user.is_guest


def check_may_invite(user: User, variant: Variant) -> None:
    if not may_invite(user, variant):
        raise VariantClosed
