"""Rooms whose messages are stored and numbered from 1. Each socket gets each once, in order."""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

from realtime.consumer import BaseConsumer, encode_json
from realtime.relay import Topic
from realtime.rooms import Room, mark_followers_stale, room_key
from runtime import database
from runtime.background import spawn
from runtime.json_input import Count, StrictModel

_SPECTATOR_BATCH_SIZE = 16
_HEAD_START_SECONDS = 0.005

Numbered = Mapping[str, Any]
"""A message with its `seq`."""


class _Query(StrictModel):
    after: Count = 0


class NumberedConsumer(BaseConsumer):
    """With `?after=`, a client that reconnects gets only what it has missed."""

    query_model = _Query

    def __init__(self) -> None:
        super().__init__()
        self.sending = asyncio.Lock()

    @cached_property
    def seq(self) -> int:
        """Of the last message that it has."""
        return int(self.query.after)

    async def forward(self, messages: list[tuple[Numbered, str]]) -> None:
        async with self.sending:
            for message, text in messages:
                if message["seq"] == self.seq + 1:
                    self.seq += 1
                    await self.send_text(text)
                    self.on_forwarded(message, is_last=message is messages[-1][0])

    def on_forwarded(self, message: Numbered, *, is_last: bool) -> None:
        pass


Socket = TypeVar("Socket", bound=NumberedConsumer)


class NumberedRoom(Room[Socket]):
    """Store a message, then call `changed`, or `publish` to spare the rooms from reading it."""

    message_type: ClassVar[str]
    has_group = True
    _topic: ClassVar[Topic]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            cls._topic = Topic(f"numbered-{cls.kind}", lambda data: cls.on_published(*data))

    @classmethod
    def latest_seqs(cls, room_ids: list[str]) -> Mapping[str, int]:
        """Reads the number of each room's last message, in a database thread."""
        raise NotImplementedError

    def load(self, after: int, up_to: int) -> Sequence[Numbered]:
        """Reads a range of messages in order, in a database thread."""
        raise NotImplementedError

    @property
    def is_about_to_publish(self) -> bool:
        """Whether the latest stored message may not be lost, and should not be fetched yet."""
        return False

    @classmethod
    def publish(cls, room_id: str, messages: Sequence[Numbered]) -> None:
        """Call it on the event loop, once they are committed."""
        cls._topic.publish_now((room_id, messages), group=room_key(cls.kind, room_id))

    @classmethod
    def on_published(cls, room_id: str, messages: Any) -> None:
        """They may come late, twice or after a gap."""
        if room := cls.opened.get(room_id):
            spawn(room._deliver(messages))
        mark_followers_stale(room_key(cls.kind, room_id))

    @classmethod
    async def refresh_all(cls, rooms: Collection[Self]) -> None:
        seqs = await database.read(cls.latest_seqs, [room.id for room in rooms])
        for room in rooms:
            if not room.is_about_to_publish:
                await room._fill_up_to(seqs.get(room.id, 0))

    async def _deliver(self, messages: Sequence[Numbered]) -> None:
        await self._forward(self.sockets, messages)
        await self._fill_up_to(messages[-1]["seq"])

    async def _fill_up_to(self, seq: int) -> None:
        if behind := [socket for socket in self.sockets if socket.seq < seq]:
            after = min(socket.seq for socket in behind)
            await self._forward(behind, await database.read(self.load, after, seq))

    async def _forward(self, sockets: Iterable[Socket], messages: Sequence[Numbered]) -> None:
        """Sends to those with a role first, then to spectators in batches, yielding in between."""
        texts = [(each, encode_json({"type": self.message_type, **each})) for each in messages]
        spectators = 0
        for socket in sorted(sockets, key=lambda socket: socket.role is None):
            if socket.role is None:
                if spectators % _SPECTATOR_BATCH_SIZE == 0:
                    await asyncio.sleep(_HEAD_START_SECONDS if spectators == 0 else 0)
                spectators += 1
            await socket.forward(texts)
