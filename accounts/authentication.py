"""Who is asking. Pages and sockets both find out here, so a new credential is added once."""

from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, parse_cookie

from accounts.models import User


def authenticated_user(request: HttpRequest) -> User | None:
    """The guest or member whose session cookie the request carries. It may query the database."""
    if not hasattr(request, "user"):
        request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
        request.user = auth.get_user(request)
    return request.user if isinstance(request.user, User) else None


def authenticated_user_id(request: HttpRequest) -> int | None:
    user = authenticated_user(request)
    return user.pk if user else None


def has_credentials(request: HttpRequest) -> bool:
    """Whether `authenticated_user` could find anyone. It makes no query."""
    return bool(request.COOKIES.get(settings.SESSION_COOKIE_NAME))


def request_from_scope(scope: Any) -> HttpRequest:
    """A request with the cookies and language of a socket's handshake.

    Channels' own middleware would look the user up in its one shared database thread.
    """
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    request = HttpRequest()
    request.COOKIES = parse_cookie(headers.get(b"cookie", ""))
    request.META["HTTP_ACCEPT_LANGUAGE"] = headers.get(b"accept-language", "")
    return request
