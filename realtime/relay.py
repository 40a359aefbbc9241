"""Carries messages to every worker: to this one directly, and to the others by the channel layer.

A process has one channel, not one for each socket. Nothing waits for the layer, and it may lose any
message, so each listener must also find the change in the database within a few seconds.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from channels.layers import get_channel_layer
from django.db import connection, transaction

from kropki.serial import Json
from runtime import redis_client
from runtime.background import spawn

logger = logging.getLogger(__name__)

_ALL_WORKERS = "site"


class Topic:
    """A kind of message. Each one sets `wake`, and its data goes to the listener, on the loop."""

    def __init__(self, name: str, listener: Callable[[Any], None] | None = None) -> None:
        self.wake = asyncio.Event()
        self._name, self._listener = name, listener
        relay.topics[name] = self

    def publish(self, data: object = None) -> None:
        """Call it in any thread. Inside a transaction, it waits for the commit."""
        send = partial(relay.call_on_loop, self.publish_now, data)
        # `on_commit` would open a connection even on the event loop.
        if connection.in_atomic_block:
            transaction.on_commit(send)
        else:
            send()

    def publish_now(self, data: object, group: str = _ALL_WORKERS) -> None:
        """Call it on the event loop."""
        self.receive(data)
        self.send_to_peers(data, group)

    def send_to_peers(self, data: object, group: str = _ALL_WORKERS) -> None:
        relay.send(group, {"type": self._name, "data": data})

    def receive(self, data: object) -> None:
        self.wake.set()
        if self._listener:
            self._listener(data)


class Relay:
    def __init__(self) -> None:
        self.topics: dict[str, Topic] = {}
        self.loop: asyncio.AbstractEventLoop | None = None
        self.groups_changed = asyncio.Event()
        self._layer: Any = None
        self._channel = ""
        self._joined: set[str] = set()
        self._outbox: asyncio.Queue[tuple[str, Json]] = asyncio.Queue(maxsize=10_000)
        self._is_down = False

    def start(self, wanted_groups: Callable[[], set[str]], has_peers: Callable[[], bool]) -> None:
        self._wanted_groups, self._has_peers = wanted_groups, has_peers
        self.loop, self._layer = asyncio.get_running_loop(), get_channel_layer()
        if self._layer:
            spawn(self._send_forever())

    def call_on_loop(self, callback: Callable[..., None], *args: Any) -> None:
        """Schedules a callback from any thread. A process that does not serve drops it."""
        if self.loop:
            self.loop.call_soon_threadsafe(callback, *args)

    def send(self, group: str, message: Json) -> None:
        # One that has started since the last heartbeat finds the change in the database.
        if self._layer and self._has_peers():
            with suppress(asyncio.QueueFull):
                self._outbox.put_nowait((group, message))

    async def sync_groups(self) -> None:
        """Subscribes to the groups that are wanted now, and leaves the others."""
        if not self._layer:
            return
        try:
            if not self._channel:
                self._channel = await self._layer.new_channel()
                spawn(self._receive_forever())
            wanted = {_ALL_WORKERS, *self._wanted_groups()}
            for group in wanted - self._joined:
                await self._layer.group_add(group, self._channel)
                self._joined.add(group)
            for group in self._joined - wanted:
                self._joined.remove(group)
                await self._layer.group_discard(group, self._channel)
        except redis_client.UNAVAILABLE as error:
            self._warn_once(error)

    async def _send_forever(self) -> None:
        while True:
            group, message = await self._outbox.get()
            try:
                await self._layer.group_send(group, {**message, "sender": self._channel})
                self._is_down = False
            except redis_client.UNAVAILABLE as error:
                self._warn_once(error)

    async def _receive_forever(self) -> None:
        while True:
            message = await self._layer.receive(self._channel)
            # A worker of another release may have other topics.
            if message["sender"] != self._channel and (topic := self.topics.get(message["type"])):
                topic.receive(message["data"])

    def _warn_once(self, error: Exception) -> None:
        if not self._is_down:
            logger.warning("Redis is unavailable, so other workers hear of changes late: %s", error)
        self._is_down = True


relay = Relay()
