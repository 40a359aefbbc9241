"""A study's followers in a process of their own, which do as little as they can while timed."""

import json
import multiprocessing
import selectors
import socket
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import NamedTuple

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

_QUIET_SECONDS = 0.02
_MAX_UNPARSED = 20_000
_TIMEOUT_SECONDS = 30


class Delivery(NamedTuple):
    """The times are those of `perf_counter`, which processes share."""

    id: str
    first: float
    last: float


class Followers:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def next_delivery(self) -> Delivery:
        """Waits until all of them have the next edit."""
        if not self._pipe.poll(_TIMEOUT_SECONDS):
            raise AssertionError("A follower has missed an edit.")
        delivery: Delivery = self._pipe.recv()
        return delivery


@contextmanager
def following(port: int, path: str, cookies: Sequence[str]) -> Iterator[Followers]:
    context = multiprocessing.get_context("spawn")
    reading, writing = context.Pipe(duplex=False)
    process = context.Process(target=_follow, args=(port, path, cookies, writing))
    process.start()
    writing.close()
    try:
        if not reading.poll(_TIMEOUT_SECONDS):
            raise AssertionError("The followers could not connect.")
        reading.recv()
        yield Followers(reading)
    finally:
        process.kill()
        process.join()


def _follow(port: int, path: str, cookies: Sequence[str], pipe: Connection) -> None:
    selector = selectors.DefaultSelector()
    for cookie in cookies:
        protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{port}{path}"))
        request = protocol.connect()
        request.headers["Cookie"] = cookie
        protocol.send_request(request)
        connection = socket.create_connection(("127.0.0.1", port))
        connection.sendall(b"".join(protocol.data_to_send()))
        # One at a time, or they would overflow the server's backlog.
        connection.recv(1, socket.MSG_PEEK)
        selector.register(connection, selectors.EVENT_READ, protocol)
    arrivals: defaultdict[str, list[float]] = defaultdict(list)
    waiting = len(cookies)
    for arrived, message in _messages(selector):
        if message["type"] in ("refused", "outdated"):
            raise AssertionError(message)
        if message["type"] == "study" and not (waiting := waiting - 1):
            pipe.send(None)
        if message["type"] == "edit":
            (times := arrivals[message["id"]]).append(arrived)
            if len(times) == len(cookies):
                pipe.send(Delivery(message["id"], times[0], times[-1]))


def _messages(selector: selectors.BaseSelector) -> Iterator[tuple[float, dict[str, str]]]:
    """Notes when bytes arrive, and parses them only in a lull."""
    while True:
        unparsed = []
        while ready := selector.select(_QUIET_SECONDS):
            for key, _ in ready:
                assert isinstance(key.fileobj, socket.socket)
                if not (data := key.fileobj.recv(65536)):
                    raise AssertionError("A follower has lost its socket.")
                unparsed.append((key.fileobj, key.data, data, time.perf_counter()))
            if len(unparsed) > _MAX_UNPARSED:
                break
        for connection, protocol, data, arrived in unparsed:
            protocol.receive_data(data)
            for pong in protocol.data_to_send():
                connection.sendall(pong)
            for event in protocol.events_received():
                if isinstance(event, Frame) and event.opcode is Opcode.TEXT:
                    yield arrived, json.loads(bytes(event.data))
