"""Keeps other sites' pages from opening sockets with a player's cookie."""

from collections.abc import Callable
from typing import Any

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host


class SameOriginMiddleware:
    """Denies a socket from another origin. Channels' validator ignores the scheme and the port."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self._application = application
        self._denier: Callable[..., Any] = WebsocketDenier.as_asgi(channel_layer_alias="")

    async def __call__(self, scope: dict[str, Any], receive: object, send: object) -> None:
        headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
        # With a token, which no page can send here, the cookie is not read.
        has_token = headers.get(b"authorization", "").startswith("bearer ")
        allowed = has_token or _is_allowed(headers.get(b"origin"), headers.get(b"host", ""))
        await (self._application if allowed else self._denier)(scope, receive, send)


def _is_allowed(origin: str | None, host: str) -> bool:
    # Browsers always send an origin, and any other client could claim whichever it liked.
    if origin is None or origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    return (
        origin == f"http://{host}"
        and not settings.SESSION_COOKIE_SECURE
        and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    )
