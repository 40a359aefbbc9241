"""Who is behind a socket. Channels' own middleware would ask in its one shared database thread."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, parse_cookie
from django.utils import timezone

from accounts.models import User
from games import instants

_RECENT = timedelta(minutes=1)


def request_like(scope: Any) -> HttpRequest:
    """A page's request with the same cookies and language as the socket's handshake."""
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    request = HttpRequest()
    request.COOKIES = parse_cookie(headers.get(b"cookie", ""))
    request.META["HTTP_ACCEPT_LANGUAGE"] = headers.get(b"accept-language", "")
    return request


def who_is(request: HttpRequest) -> tuple[int | None, str | None]:
    request.session = SessionStore(request.COOKIES[settings.SESSION_COOKIE_NAME])
    user = auth.get_user(request)
    return (user.pk, user.nick) if isinstance(user, User) else (None, None)


def recent_log_outs() -> dict[int, int]:
    """When each user's sockets were last to be closed."""
    users = User.objects.filter(sockets_closed_at__gte=timezone.now() - _RECENT)
    return {pk: instants.of(at) for pk, at in users.values_list("pk", "sockets_closed_at") if at}
