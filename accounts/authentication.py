"""Who is asking. Pages go by the session cookie, the API by a token, and sockets by either."""

from collections.abc import Collection
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest, parse_cookie
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.models import Token, User
from accounts.models.token import Scope, digest_of
from kropki.sentences import Sentence, gettext_noop
from runtime.errors import Refusal

FORMER_GUEST = "former_guest"
"""The session's key for the id of the guest that this browser was before it logged in."""


class BadToken(Refusal):
    code, status = "bad-token", HTTPStatus.UNAUTHORIZED
    text = gettext_noop("The token is missing, wrong or revoked, or its account is banned.")


class MissingScope(Refusal):
    code, status = "missing-scope", HTTPStatus.FORBIDDEN

    def __init__(self, scope: Scope) -> None:
        text = gettext_noop("This needs a token with the scope %(scope)s.")
        super().__init__(Sentence(text, scope=scope.value))


def authenticated_user(request: HttpRequest) -> User | None:
    """The guest or member whose session cookie the request carries. It may query the database."""
    if not hasattr(request, "user"):
        request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
        request.user = auth.get_user(request)
    return request.user if isinstance(request.user, User) else None


def authenticated_user_id(request: HttpRequest) -> int | None:
    user = authenticated_user(request)
    return user.pk if user else None


def users_of_log_ins(session_keys: Collection[str]) -> dict[str, User]:
    """Maps the key of each log-in that still holds to its user, in two queries.

    It checks what `auth.get_user` does, so it knows of log-outs, new passwords, bans, deletions and
    expiry.
    """
    unexpired = Session.objects.filter(pk__in=session_keys, expire_date__gt=timezone.now())
    decode = SessionStore().decode
    sessions = {key: decode(data) for key, data in unexpired.values_list("pk", "session_data")}
    ids = {key: int(each.get(auth.SESSION_KEY, 0)) for key, each in sessions.items()}
    users = User.objects.in_bulk(set(ids.values()))
    return {
        key: user
        for key, session in sessions.items()
        if (user := users.get(ids[key]))
        and user.is_active
        and constant_time_compare(
            session.get(auth.HASH_SESSION_KEY, ""), user.get_session_auth_hash()
        )
    }


def has_session_cookie(request: HttpRequest) -> bool:
    """Whether `authenticated_user` could find anyone. It makes no query."""
    return bool(request.COOKIES.get(settings.SESSION_COOKIE_NAME))


def bearer_secret(request: HttpRequest) -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def find_token(secret: str) -> Token:
    """Raises `BadToken`."""
    if token := Token.objects.usable().filter(digest=digest_of(secret)).first():
        return token
    raise BadToken


def request_from_scope(scope: Any) -> HttpRequest:
    """A request with the credentials and language of a socket's handshake.

    Channels' own middleware would look the user up in its one shared database thread.
    """
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    request = HttpRequest()
    request.COOKIES = parse_cookie(headers.get(b"cookie", ""))
    request.META["HTTP_ACCEPT_LANGUAGE"] = headers.get(b"accept-language", "")
    request.META["HTTP_AUTHORIZATION"] = headers.get(b"authorization", "")
    return request
