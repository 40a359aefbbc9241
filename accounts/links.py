"""The links that act for whoever opens them: to confirm an address, or to reset a password.

Each is signed with its member's `link_generation`, so `revoke` ends all that are under way.
"""

from datetime import timedelta
from typing import Any, NamedTuple

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing
from django.db.models import F
from django.urls import reverse

from accounts.models import User

TIME_TO_CONFIRM = timedelta(days=3)
_SALT = "confirm e-mail"


class Confirmation(NamedTuple):
    user_id: int
    address: str
    # Links from version 0.1 carry none.
    generation: int = 0


class _ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        # Generation 0 adds nothing, so that links from version 0.1 hold.
        generation = f" {user.link_generation}" if user.link_generation else ""
        return super()._make_hash_value(user, timestamp) + generation


reset_tokens = _ResetTokens()


def reset_path(member: User) -> str:
    return reverse("accounts:reset", args=[member.pk, reset_tokens.make_token(member)])


def confirmation_path(member: User) -> str:
    confirmation = Confirmation(member.pk, member.unconfirmed_email, member.link_generation)
    return reverse("accounts:confirm-email", args=[signing.dumps(confirmation, salt=_SALT)])


def read_confirmation(token: str) -> Confirmation | None:
    """None if the token is damaged or too old."""
    try:
        return Confirmation(*signing.loads(token, salt=_SALT, max_age=TIME_TO_CONFIRM))
    except signing.BadSignature:
        return None


def revoke(member: User) -> None:
    """Ends the member's links, and the request for a new address that one of them would confirm."""
    User.objects.filter(pk=member.pk).update(
        link_generation=F("link_generation") + 1, unconfirmed_email=""
    )
    member.refresh_from_db(fields=["link_generation", "unconfirmed_email"])
