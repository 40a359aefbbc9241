"""Making and revoking the tokens that programs log in with."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.crypto import get_random_string

from accounts.models import Token, User
from accounts.models.token import Scope, digest_of
from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal

PREFIX = "kropki_"
RANDOM_LENGTH = 40
MAX_TOKENS = 20
# Otherwise every call to the API would be a write.
_LAST_USE_PRECISION = timedelta(minutes=1)

tokens_revoked = Signal()
"""Sent after the commit, so that this process closes their sockets at once."""


@transaction.atomic
def create(member: User, name: str, scope: Scope) -> str:
    """Stores a token's digest, and returns its secret."""
    # Locked, so that tokens made at the same moment are counted one after another.
    User.objects.lock(member.pk)
    if member.tokens.count() >= MAX_TOKENS:
        text = gettext_noop("You have reached the limit of %(count)d tokens. Revoke one first.")
        raise Refusal(Sentence(text, count=MAX_TOKENS), "too-many-tokens")
    secret = PREFIX + get_random_string(RANDOM_LENGTH)
    member.tokens.create(name=name, scope=scope, digest=digest_of(secret))
    return secret


def revoke(member: User, token_id: int | None = None) -> None:
    """Deletes one of the member's tokens, or all of them."""
    (member.tokens.all() if token_id is None else member.tokens.filter(pk=token_id)).delete()
    transaction.on_commit(lambda: tokens_revoked.send(Token))


def is_use_unrecorded(token: Token) -> bool:
    return not token.used_at or token.used_at < timezone.now() - _LAST_USE_PRECISION


def record_use(token_ids: Collection[int]) -> None:
    Token.objects.filter(pk__in=token_ids).update(used_at=timezone.now())
