"""Posts many requests at once, over connections that are kept between calls.

They run on an event loop in a thread of its own, so that no socket of a player waits behind them.
"""

import asyncio
import os
import ssl
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from functools import cache
from threading import Lock, Thread
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

if TYPE_CHECKING:
    from aiohttp import ClientSession

_MAX_TEXT_BYTES = 4096
_starting = Lock()


class Post(NamedTuple):
    url: str
    headers: Mapping[str, str]
    body: bytes


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str
    """The status line's reason, and the start of the body."""


class NoAnswer(NamedTuple):
    reason: str
    """The error's class. Its text may quote the address."""
    is_unknown_host: bool


def post_all(posts: Sequence[Post], timeout_seconds: float) -> list[Answer | NoAnswer]:
    """Follows no redirect. The time-out is for a whole request, from looking up its host on."""
    if not posts:
        return []
    with _starting:
        loop, session = _client()
    tls = _tls_context(os.environ.get("REQUESTS_CA_BUNDLE") or None)
    # aiohttp's `trust_env` would read the environment and ~/.netrc in a thread for each request.
    proxies = {host: _proxy_for(host) for host in {urlsplit(post.url).netloc for post in posts}}

    async def send(post: Post) -> Answer | NoAnswer:
        from aiohttp import ClientConnectorDNSError, ClientError

        try:
            async with (
                asyncio.timeout(timeout_seconds),
                session.post(
                    post.url,
                    data=post.body,
                    headers=post.headers,
                    allow_redirects=False,
                    ssl=tls,
                    proxy=proxies[urlsplit(post.url).netloc],
                ) as response,
            ):
                text = (await response.content.read(_MAX_TEXT_BYTES)).decode(errors="replace")
                return Answer(response.status, response.headers, f"{response.reason} {text}")
        except (ClientError, OSError, UnicodeError) as error:
            is_unknown_host = isinstance(error, ClientConnectorDNSError | UnicodeError)
            return NoAnswer(type(error).__name__, is_unknown_host)

    async def send_all() -> list[Answer | NoAnswer]:
        return await asyncio.gather(*map(send, posts))

    return asyncio.run_coroutine_threadsafe(send_all(), loop).result()


@cache
def _client() -> "tuple[asyncio.AbstractEventLoop, ClientSession]":
    # Imported late, since it would add to every worker's start and memory.
    from aiohttp import ClientSession, DummyCookieJar, TCPConnector

    started: Future[tuple[asyncio.AbstractEventLoop, ClientSession]] = Future()

    async def serve() -> None:
        # Callers bound their requests. A common limit would let one slow host hold up the others.
        connector = TCPConnector(limit=0)
        async with ClientSession(connector=connector, cookie_jar=DummyCookieJar()) as session:
            started.set_result((asyncio.get_running_loop(), session))
            await asyncio.Event().wait()

    Thread(target=asyncio.run, args=[serve()], name="http-client", daemon=True).start()
    return started.result()


@cache
def _tls_context(authorities_file: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=authorities_file)


def _proxy_for(host: str) -> str | None:
    return None if proxy_bypass(host) else getproxies().get("https")
