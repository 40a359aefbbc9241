"""Sets ServeStatic up ahead of Django, so that nobody has to run `collectstatic`.

The table loads dozens of modules. Through Django's middleware, each would cost several
milliseconds of the process that carries the games.
"""

import asyncio
import fcntl
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.headers import Headers

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from servestatic import ServeStaticASGI
from servestatic.compress import Compressor

from kropki_site.environment import keeping_data_in

_SEND_BY_PATH = "http.response.pathsend"


class _StaticFiles(ServeStaticASGI):  # type: ignore[misc]
    """Sends files from memory. Daphne cannot send by path, so each would be read in a thread."""

    def initialize(self) -> None:
        super().initialize()
        self._turn = asyncio.Lock()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        async def send_with_content(message: Any) -> None:
            if message["type"] == _SEND_BY_PATH:
                message = {"type": "http.response.body", "body": _content_of(message["path"])}
            await send(message)

        if scope["type"] == "http" and scope["path"] in self.files:
            # One for each pass of the event loop, so that a crowd's files come between moves.
            async with self._turn:
                await asyncio.sleep(0)
            scope, sender = scope | {"extensions": {_SEND_BY_PATH: {}}}, send_with_content
        else:
            sender = send
        await super().__call__(scope, receive, sender)


@cache
def _content_of(path: str) -> bytes:
    """Only for the collected files, which are few and never change."""
    return Path(path).read_bytes()


def with_static_files(application: Callable[..., object]) -> ServeStaticASGI:
    """Wraps an ASGI application in one that first answers for the files under STATIC_URL."""
    server = _StaticFiles(
        application,
        autorefresh=settings.DEBUG,
        allow_all_origins=False,
        add_headers_function=_add_headers,
    )
    with keeping_data_in(settings.DATA_DIR):
        for folder in _source_folders() if settings.DEBUG else [_collect_once()]:
            server.add_files(folder, settings.STATIC_URL)
    return server


def _add_headers(headers: Headers, path: str, url: str) -> None:
    # The address changes with the files.
    headers["Cache-Control"] = "no-cache" if settings.DEBUG else "max-age=31536000, immutable"
    headers["X-Content-Type-Options"] = "nosniff"
    # Scripts and styles take the page's charset, and a table would be told it seventy times.
    headers["Content-Type"] = str(headers["Content-Type"]).partition(";")[0]
    if url.endswith("/service-worker.js"):
        headers["Service-Worker-Allowed"] = "/"


def _source_folders() -> set[str]:
    return {storage.path("") for finder in get_finders() for _, storage in finder.list([])}


def _collect_once() -> Path:
    """The folder with this version's files. Versions that no process serves are deleted."""
    versions: Path = settings.DATA_DIR / "static"
    current = versions / Path(settings.STATIC_URL or "").name
    versions.mkdir(exist_ok=True)
    with versions.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for other in set(versions.iterdir()) - {current}:
            _delete_unless_served(other)
        if not current.exists():
            _collect(versions / "draft").rename(current)
        # Never closed, so that the lock lasts as long as this process.
        fcntl.flock(os.open(current, os.O_RDONLY), fcntl.LOCK_SH)
    return current


def _collect(target: Path) -> Path:
    """Copies every static file into the folder, with compressed copies beside it."""
    for finder in get_finders():
        for name, storage in finder.list([]):
            copy = target / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(storage.path(name), copy)
            # Undated, a file gets no ETag or Last-Modified, which an immutable one never needs.
            os.utime(copy, (0, 0))
            # Brotli is slow, and the admin's files would add seconds to the start.
            is_own = not name.startswith("admin/")
            compressor = Compressor(use_brotli=is_own, use_zstd=False, quiet=True)
            if compressor.should_compress(name):
                compressor.compress(copy)
    return target


def _delete_unless_served(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(folder, ignore_errors=True)
    os.close(descriptor)
