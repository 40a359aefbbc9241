"""Asks of the server what a browser and the site's scripts would, and draws nothing."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from typing import Any
from urllib.parse import urljoin

import aiohttp

Message = dict[str, Any]

# Six for files, as in a browser, and a page's three sockets.
_CONNECTIONS = 9
_PING_SECONDS = 5
_RECHECK_SECONDS = 2
_HEADERS = {"Accept": "text/html", "Accept-Language": "en"}
_FILES = re.compile(
    r'<(?:script[^>]* src|link rel="(?:stylesheet|modulepreload|prefetch)" href|use href)="([^"#]+)'
)
_IMPORTS = re.compile(r'^(?:import|export|\})[^"\n]*"(\.[^"]+\.js)";', re.MULTILINE)
_CROWD_MS = re.compile(r'data-crowd-ms="(\d+)"')


class Page:
    """An open page. `messages` has what all of its sockets receive, and any refusal raises."""

    def __init__(self, http: aiohttp.ClientSession, scripts: asyncio.TaskGroup) -> None:
        self.messages = asyncio.Queue[Message]()
        self._http, self._scripts = http, scripts
        self._sockets: dict[str, aiohttp.ClientWebSocketResponse] = {}
        self._tasks: list[asyncio.Task[None]] = []
        self._has_unread = asyncio.Event()

    def connect(self, address: str, after_seconds: float = 0) -> None:
        self._tasks.append(self._scripts.create_task(self._hold(address, after_seconds)))

    async def send(self, address: str, message: Message) -> None:
        await self._sockets[address].send_json(message)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*(socket.close() for socket in self._sockets.values()))

    async def _hold(self, address: str, after_seconds: float) -> None:
        await asyncio.sleep(after_seconds)
        socket = self._sockets[address] = await self._http.ws_connect(address)
        self._tasks.append(self._scripts.create_task(self._ping(address)))
        if address.startswith("/ws/lobby/"):
            self._tasks.append(self._scripts.create_task(self._mark_read(address)))
        async for frame in socket:
            await self._receive(address, json.loads(frame.data))
        raise AssertionError(f"The server closed {address} with {socket.close_code}.")

    async def _receive(self, address: str, message: Message) -> None:
        if message["type"] == "refused":
            raise AssertionError(message)
        if message["type"] == "pong":
            await self.send(address, {"type": "echo"})
        if message.get("unread_here"):
            self._has_unread.set()
        elif "unread_here" in message:
            self._has_unread.clear()
        self.messages.put_nowait(message)

    async def _ping(self, address: str) -> None:
        while True:
            await self.send(address, {"type": "ping"})
            await asyncio.sleep(_PING_SECONDS)

    async def _mark_read(self, address: str) -> None:
        while await self._has_unread.wait():
            await self.send(address, {"type": "page-read", "id": "page-read"})
            await asyncio.sleep(_RECHECK_SECONDS)


class Browser:
    """One logged-in person. A response that is no success raises."""

    def __init__(self, site: str, cookie: str, address: str, cached: set[str]) -> None:
        """The server must trust one proxy, to believe `address`. `cached` may be shared."""
        self._cached = cached
        self.files_fetched = 0
        """For the latest page."""
        self.http = aiohttp.ClientSession(
            site,
            connector=aiohttp.TCPConnector(limit=_CONNECTIONS),
            cookie_jar=aiohttp.CookieJar(unsafe=True),
            cookies=dict([cookie.split("=", 1)]),
            headers={**_HEADERS, "Origin": site, "X-Forwarded-For": address},
            raise_for_status=True,
        )

    @asynccontextmanager
    async def visit(self, path: str, socket: str, *lesser_sockets: str) -> AsyncIterator[Page]:
        """Loads a page with its files, and holds its sockets and the one that every page has."""
        async with self.http.get(path) as response:
            markup = await response.text()
        self.files_fetched = 0
        await self._load(_FILES.findall(markup), set())
        crowd = _CROWD_MS.search(markup)
        async with asyncio.TaskGroup() as scripts:
            page = Page(self.http, scripts)
            page.connect(socket)
            for address in (f"/ws/lobby/?page={path}&setting=", *lesser_sockets):
                page.connect(address, after_seconds=int(crowd[1]) / 1000 if crowd else 0)
            yield page
            await page.close()

    async def _load(self, files: list[str], seen: set[str]) -> None:
        new = {*files} - seen - self._cached
        seen |= new
        await asyncio.gather(*map(partial(self._fetch, seen), new))

    async def _fetch(self, seen: set[str], path: str) -> None:
        async with self.http.get(path) as response:
            text = await response.text()
        self.files_fetched += 1
        await self._load(_imports_of(path, text), seen)
        if "immutable" in response.headers.get("Cache-Control", ""):
            self._cached.add(path)


@cache
def _imports_of(path: str, text: str) -> list[str]:
    return [urljoin(path, each) for each in _IMPORTS.findall(text)]
