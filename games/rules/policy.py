"""Rule G2. Accepting is open to everyone, so only inviting is checked."""

from django.utils.translation import gettext as _

from accounts.models import User
from kropki import Variant


class VariantClosed(Exception):
    def __str__(self) -> str:
        return _("Guests can invite only on territory rules. Sign up to choose others.")


def may_invite(user: User, variant: Variant) -> bool:
    return variant is Variant.TERRITORY or not user.is_guest


def check_may_invite(user: User, variant: Variant) -> None:
    if not may_invite(user, variant):
        raise VariantClosed
