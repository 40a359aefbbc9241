"""The links that act for whoever opens them: to confirm an address, or to reset a password.

Each is signed with its member's `link_generation`, so `revoke` ends all that are under way.
"""

from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing
from django.db.models import F
from django.urls import reverse
from django.utils.crypto import salted_hmac

from accounts.models import User
from kropki.sentences import gettext_noop
from runtime.errors import Refusal

_CONFIRMATION_AGE = timedelta(days=3)
_SALT = "confirm e-mail"


class LinkExpired(Refusal):
    code, status = "link-expired", HTTPStatus.BAD_REQUEST
    text = gettext_noop("This link is out of date. Ask for a new one.")


class _ResetTokenGenerator(PasswordResetTokenGenerator):
    def fingerprint(self, member: User) -> str:
        """A digest that changes whenever the member's reset links end. It is not a token."""
        state = self._make_hash_value(member, 0)
        return salted_hmac("reset request", state, algorithm="sha256").hexdigest()

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)} {user.link_generation}"


reset_tokens = _ResetTokenGenerator()


def site_url() -> str:
    """The first origin, or else the address at which `serve` last ran, or else its default."""
    origins: list[str] = settings.CSRF_TRUSTED_ORIGINS
    if origins:
        return origins[0]
    with suppress(OSError):
        if last_served := settings.SITE_URL_FILE.read_text():
            return last_served
    return "http://127.0.0.1:8000"


def reset_path(member: User) -> str:
    return reverse("accounts:reset", args=[member.pk, reset_tokens.make_token(member)])


def confirmation_path(member: User) -> str:
    content = [member.pk, member.unconfirmed_email, member.link_generation]
    return reverse("accounts:confirm-email", args=[signing.dumps(content, salt=_SALT)])


def read_confirmation(token: str) -> tuple[int, str, int]:
    """Raises `LinkExpired` if the token is damaged, too old or of another shape."""
    try:
        user_id, address, generation = signing.loads(token, salt=_SALT, max_age=_CONFIRMATION_AGE)
    except (signing.BadSignature, ValueError):
        raise LinkExpired from None
    return user_id, address, generation


def revoke(member: User) -> None:
    """Ends the member's links, and the request for a new address that one of them would confirm."""
    User.objects.filter(pk=member.pk).update(
        link_generation=F("link_generation") + 1, unconfirmed_email=""
    )
    member.refresh_from_db(fields=["link_generation", "unconfirmed_email"])
