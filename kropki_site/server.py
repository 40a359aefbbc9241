"""Daphne, run in this process so that background work can start with it.

Importing this module installs Twisted's reactor. It overrides more than Daphne documents, so
requirements.txt pins both closely, and tests/operating/test_connections.py tries each override.
"""

import asyncio
import json
import logging
import sys
import time
from collections.abc import Awaitable, Callable
from typing import Any

from daphne import http_protocol
from daphne import server as daphne_server
from daphne.endpoints import build_endpoint_description_strings
from django.conf import settings
from django.core.management import CommandError
from twisted.internet.defer import Deferred

logger = logging.getLogger(__name__)

MAX_REQUEST_BYTES = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
PING_INTERVAL_SECONDS = 6
PING_TIMEOUT_SECONDS = 10
# Autobahn's timers fire up to a second early, so its own limit of 1 s may leave a client no time to
# answer a close. The reset that follows can cost the client the refusal that came before it.
CLOSE_TIMEOUT_SECONDS = 3
SHUTDOWN_GRACE_SECONDS = 5
SEND_TIMEOUT_SECONDS = 60
MAX_UNREAD_BYTES = 2 * 1024 * 1024
# After a restart every browser connects at once. Twisted's 50 would make most wait and try again.
LISTEN_BACKLOG = 4096
# How long a move waits for the interpreter's lock each time a page has it. Python's own is 5 ms.
SWITCH_INTERVAL_SECONDS = 0.0005
_BODY_CHUNK_BYTES = 256 * 1024
_TOO_LARGE = "That is too large to send. An upload may be at most 5 MB."
_TOO_LARGE_JSON = json.dumps(
    {"type": "refused", "id": None, "reason": "too-large", "message": _TOO_LARGE}
)


def serve(
    application: object,
    host: str,
    port: int,
    on_ready: Callable[[int], None],
    on_stop: Callable[[], Awaitable[None]],
) -> None:
    """Serves until a signal comes. The callbacks run on the event loop. The first gets the port."""

    def ready() -> None:
        _use_own_request_class(server.http_factory)
        server.ws_factory.setProtocolOptions(
            autoPingInterval=PING_INTERVAL_SECONDS,
            autoPingTimeout=PING_TIMEOUT_SECONDS,
            closeHandshakeTimeout=CLOSE_TIMEOUT_SECONDS,
            # Each call resets it. `SameOriginMiddleware` judges origins.
            allowNullOrigin=True,
        )
        asyncio.get_event_loop().call_soon(on_ready, server.port.getHost().port)

    # On the wall clock, a step would stall or fire all of Twisted's timers.
    daphne_server.reactor.seconds = time.monotonic
    daphne_server.reactor.addWriter = _EagerWriter(daphne_server.reactor).add
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    [endpoint] = build_endpoint_description_strings(host=host, port=port)
    server = _Server(
        application,
        endpoints=[f"{endpoint}:backlog={LISTEN_BACKLOG}"],
        request_buffer_size=_BODY_CHUNK_BYTES,
        # Its header would add a kilobyte to a table's first load.
        server_name="",
        ready_callable=ready,
    )
    server.on_stop = on_stop
    server.run()
    if server.failure:
        raise CommandError(f"{server.failure} Choose another --host or --port.")


class _Server(daphne_server.Server):  # type: ignore[misc]
    failure = ""
    port: Any
    on_stop: Callable[[], Awaitable[None]]

    def listen_success(self, port: Any) -> None:
        self.port = port

    def listen_error(self, failure: Any) -> None:
        self.failure = failure.getErrorMessage()
        self.stop()

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Sends a reply, or drops a client that does not read. Daphne would buffer it all."""
        seconds_left: float = SEND_TIMEOUT_SECONDS if message["type"] == "http.response.body" else 0
        while _unread_bytes(getattr(protocol, "transport", None)) > MAX_UNREAD_BYTES:
            if seconds_left <= 0:
                protocol.transport.abortConnection()
                return
            await asyncio.sleep(0.1)
            seconds_left -= 0.1
        await super().handle_reply(protocol, message)

    def application_checker(self) -> None:
        """It schedules itself last, so one error would end it for good."""
        try:
            super().application_checker()
        except Exception:
            logger.exception("A check of the connections failed")
            daphne_server.reactor.callLater(1, self.application_checker)

    def timeout_checker(self) -> None:
        """Autobahn pings and times handshakes by itself, and not by the wall clock."""

    def kill_all_applications(self) -> Deferred[None]:
        """Shuts down gracefully on a signal, where Daphne would cut off running requests."""
        return Deferred.fromFuture(asyncio.ensure_future(self._shut_down()))

    async def _shut_down(self) -> None:
        self.port.stopListening()
        await self.on_stop()
        tasks = (details.get("application_instance") for details in self.connections.values())
        if running := [task for task in tasks if task]:
            await asyncio.wait(running, timeout=SHUTDOWN_GRACE_SECONDS)
        # For the last answers to leave their buffers.
        await asyncio.sleep(0.1)


class _EagerWriter:
    """Writes each connection's buffer on the loop's next turn, and polls only if some is left.

    Twisted would poll before every write, which takes two more system calls.
    """

    def __init__(self, reactor: Any) -> None:
        self._reactor, self._poll = reactor, reactor.addWriter
        self._due: dict[Any, None] = {}

    def add(self, transport: Any) -> None:
        if not self._due:
            # Unlike `call_soon`, this ends the turn, so an `ack` and its event leave together.
            asyncio.get_running_loop().call_later(0, self._write)
        self._due[transport] = None

    def _write(self) -> None:
        due, self._due = self._due, {}
        for transport in due:
            if transport.connected:
                self._reactor._readOrWrite(transport, read=False)
            if _unread_bytes(transport):
                self._poll(transport)


def _unread_bytes(transport: Any) -> int:
    """The size of a connection's send buffer, which Twisted has no public way to ask for."""
    if not getattr(transport, "connected", False):
        return 0
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)


def _use_own_request_class(factory: Any) -> None:
    build = factory.buildProtocol

    def build_own(address: object) -> Any:
        protocol = build(address)
        protocol.requestFactory = _Request
        return protocol

    factory.buildProtocol = build_own


class _Request(http_protocol.WebRequest):  # type: ignore[misc]
    """Refuses an oversized body early, which Daphne would first spool to disk."""

    _received = 0
    _refused = False

    def __init__(self, *args: Any, **options: Any) -> None:
        # Django parses the form. Twisted would do so first, on the event loop.
        super().__init__(*args, **options, parsePOSTFormSubmission=False)

    def handle_exception(self, exception: Exception) -> None:
        """Django answers a view's errors, so this is a stream's. Only a break shows it."""
        if not self.finished:
            self.transport.abortConnection()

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
        is_page = b"text/html" in (self.getHeader(b"accept") or b"")
        kind, body = (
            ("text/plain", _TOO_LARGE) if is_page else ("application/json", _TOO_LARGE_JSON)
        )
        self.channel.transport.write(
            "HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n"
            "Access-Control-Allow-Origin: *\r\n"
            f"Content-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        self.channel.loseConnection()
