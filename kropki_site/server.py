"""Daphne, run in this process so that background work can start with it.

Importing this module installs Twisted's reactor.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.http_protocol import WebRequest
from daphne.server import Server
from django.conf import settings
from twisted.internet.defer import Deferred

MAX_REQUEST_BYTES = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
PING_INTERVAL_SECONDS = 5
PING_TIMEOUT_SECONDS = 10
SHUTDOWN_GRACE_SECONDS = 5
SEND_TIMEOUT_SECONDS = 60
MAX_UNREAD_BYTES = 2 * 1024 * 1024


class CannotListen(Exception):
    pass


def serve(
    application: object,
    host: str,
    port: int,
    on_ready: Callable[[int], None],
    on_stop: Callable[[], Awaitable[None]],
) -> None:
    """Serves until a signal comes. The callbacks run on the event loop. The first gets the port."""

    def ready() -> None:
        _limit_request_bodies(server.http_factory)
        asyncio.get_event_loop().call_soon(on_ready, server.listening_addresses[0][1])

    server = _Server(
        application,
        endpoints=build_endpoint_description_strings(host=host, port=port),
        ping_interval=PING_INTERVAL_SECONDS,
        ping_timeout=PING_TIMEOUT_SECONDS,
        websocket_timeout=-1,
        ready_callable=ready,
    )
    server.on_stop = on_stop
    server.run()
    if server.failure:
        raise CannotListen(server.failure)


class _Server(Server):  # type: ignore[misc]
    failure = ""
    on_stop: Callable[[], Awaitable[None]]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._ports: list[Any] = []

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Sends a reply, or drops a client that does not read. Daphne would buffer it all."""
        seconds_left: float = SEND_TIMEOUT_SECONDS if message["type"] == "http.response.body" else 0
        while _unread_bytes(protocol) > MAX_UNREAD_BYTES:
            if seconds_left <= 0:
                protocol.transport.abortConnection()
                return
            await asyncio.sleep(0.1)
            seconds_left -= 0.1
        await super().handle_reply(protocol, message)

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self._ports.append(port)

    def kill_all_applications(self) -> Deferred[None]:
        """Shuts down gracefully on a signal, where Daphne would cut off running requests."""
        return Deferred.fromFuture(asyncio.ensure_future(self._shut_down()))

    async def _shut_down(self) -> None:
        for port in self._ports:
            port.stopListening()
        await self.on_stop()
        tasks = (details.get("application_instance") for details in self.connections.values())
        if running := [task for task in tasks if task]:
            await asyncio.wait(running, timeout=SHUTDOWN_GRACE_SECONDS)
        # For the last answers to leave their buffers.
        await asyncio.sleep(0.1)

    def listen_error(self, failure: Any) -> None:
        self.failure = failure.getErrorMessage()
        self.stop()


def _unread_bytes(protocol: Any) -> int:
    """Returns the size of a connection's send buffer.

    Twisted has no public way to ask. tests/operating/test_limits.py fails if its internals change.
    """
    transport = getattr(protocol, "transport", None)
    if not getattr(transport, "connected", False):
        return 0
    unread: int = len(transport.dataBuffer) - transport.offset + transport._tempDataLen  # type: ignore[union-attr]
    return unread


def _limit_request_bodies(factory: Any) -> None:
    build = factory.buildProtocol

    def build_limited(address: object) -> Any:
        protocol = build(address)
        protocol.requestFactory = _SizeLimitedRequest
        return protocol

    factory.buildProtocol = build_limited


class _SizeLimitedRequest(WebRequest):  # type: ignore[misc]
    """Refuses an oversized body early, which Daphne would first spool to disk."""

    _received = 0
    _refused = False

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        super().gotLength(length)
        if length and length > MAX_REQUEST_BYTES:
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self._received += len(data)
        if self._received > MAX_REQUEST_BYTES:
            self._refuse()
        if not self._refused:
            super().handleContentChunk(data)

    def process(self) -> None:
        if not self._refused:
            super().process()

    def _refuse(self) -> None:
        if self._refused:
            return
        self._refused = True
        body = b"That is too large to send. An upload may be at most 5 MB.\n"
        self.channel.transport.write(
            b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n"
            b"Content-Type: text/plain\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        self.channel.loseConnection()
