"""Daphne, run in this process so that background work can start with it.

Importing this module installs Twisted's reactor.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.http_protocol import WebRequest
from daphne.server import Server
from django.conf import settings

LARGEST_REQUEST = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
PING_SECONDS = 5
SECONDS_TO_ANSWER_PING = 10


class CannotListen(Exception):
    pass


def serve(application: object, host: str, port: int, on_ready: Callable[[int], None]) -> None:
    """Serves until a signal comes. `on_ready` runs on the event loop, and is given the port."""

    def ready() -> None:
        _bound_request_bodies(server.http_factory)
        asyncio.get_event_loop().call_soon(on_ready, server.listening_addresses[0][1])

    server = _Server(
        application,
        endpoints=build_endpoint_description_strings(host=host, port=port),
        ping_interval=PING_SECONDS,
        ping_timeout=SECONDS_TO_ANSWER_PING,
        websocket_timeout=-1,
        ready_callable=ready,
    )
    server.run()
    if server.failure:
        raise CannotListen(server.failure)


class _Server(Server):  # type: ignore[misc]
    failure = ""

    def listen_error(self, failure: Any) -> None:
        self.failure = failure.getErrorMessage()
        self.stop()


def _bound_request_bodies(factory: Any) -> None:
    build = factory.buildProtocol

    def build_bounded(address: object) -> Any:
        protocol = build(address)
        protocol.requestFactory = _BoundedRequest
        return protocol

    factory.buildProtocol = build_bounded


class _BoundedRequest(WebRequest):  # type: ignore[misc]
    """Daphne would spool a body of any size to disk before Django could refuse it."""

    _received = 0
    _refused = False

    def gotLength(self, length: int | None) -> None:  # noqa: N802
        super().gotLength(length)
        if length and length > LARGEST_REQUEST:
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:  # noqa: N802
        self._received += len(data)
        if self._received > LARGEST_REQUEST:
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
