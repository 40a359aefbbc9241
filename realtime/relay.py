"""Carries messages to the other server processes, through the channel layer.

A process has one channel, not one for each socket. Nothing waits for the layer, and it may lose any
message: each process also finds the change in the database within a second or two.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from redis import RedisError

from kropki.serial import Json
from runtime.background import spawn

logger = logging.getLogger(__name__)

_LAYER_ERRORS = (RedisError, OSError)


class Relay:
    def __init__(
        self, wanted_groups: Callable[[], set[str]], on_message: Callable[[Json], None]
    ) -> None:
        self.groups_changed = asyncio.Event()
        self._wanted_groups = wanted_groups
        self._on_message = on_message
        self._layer: Any = None
        self._channel = ""
        self._joined: set[str] = set()
        self._outbox: asyncio.Queue[tuple[str, Json]] = asyncio.Queue(maxsize=10_000)
        self._is_down = False

    def start(self) -> None:
        self._layer = get_channel_layer()
        if self._layer:
            spawn(self._send_forever())

    def send(self, group: str, message: Json) -> None:
        if self._layer:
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
            wanted = self._wanted_groups()
            for group in wanted - self._joined:
                await self._layer.group_add(group, self._channel)
                self._joined.add(group)
            for group in self._joined - wanted:
                self._joined.remove(group)
                await self._layer.group_discard(group, self._channel)
        except _LAYER_ERRORS as error:
            self._warn_once(error)

    async def _send_forever(self) -> None:
        while True:
            group, message = await self._outbox.get()
            try:
                await self._layer.group_send(group, {**message, "sender": self._channel})
                self._is_down = False
            except _LAYER_ERRORS as error:
                self._warn_once(error)

    async def _receive_forever(self) -> None:
        while True:
            message = await self._layer.receive(self._channel)
            if message["sender"] != self._channel:
                self._on_message(message)

    def _warn_once(self, error: Exception) -> None:
        if not self._is_down:
            logger.warning("Redis is unavailable, so other workers hear news late: %s", error)
        self._is_down = True
