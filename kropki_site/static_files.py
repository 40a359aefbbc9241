"""Serves static files from memory, ahead of Django.

The table loads some fifty modules. Through Django's middleware, each would cost a thread and
several milliseconds of the process that carries the games.
"""

import gzip
import mimetypes
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders

Send = Callable[[dict[str, Any]], Awaitable[None]]
Application = Callable[[Any, Any, Any], Awaitable[None]]


class StaticFiles:
    def __init__(self, pages: Application) -> None:
        self._pages = pages
        self._files = {
            f"{settings.STATIC_URL}{name}": Path(storage.path(name))
            for finder in get_finders()
            for name, storage in finder.list([])
        }
        self._read = _read if settings.DEBUG else cache(_read)

    async def __call__(self, scope: dict[str, Any], receive: object, send: Send) -> None:
        file = self._files.get(scope["path"])
        if file is None or scope["method"] not in ("GET", "HEAD"):
            return await self._pages(scope, receive, send)
        takes_gzip = b"gzip" in dict(scope["headers"]).get(b"accept-encoding", b"")
        headers, body = self._read(file, takes_gzip)
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        return await send({"type": "http.response.body", "body": body * (scope["method"] == "GET")})


def _read(file: Path, is_compressed: bool) -> tuple[list[tuple[bytes, bytes]], bytes]:
    body = gzip.compress(file.read_bytes()) if is_compressed else file.read_bytes()
    kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
    headers = {
        "Content-Type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
        "Content-Length": str(len(body)),
        "Content-Encoding": "gzip" if is_compressed else "",
        # The address changes with the files.
        "Cache-Control": "no-cache" if settings.DEBUG else "max-age=31536000, immutable",
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    return [(name.encode(), value.encode()) for name, value in headers.items() if value], body
