"""The sockets that show each room's chat in this process. None is the lobby's room."""

import asyncio
from datetime import datetime

from chat import reading
from realtime.consumer import BaseConsumer
from runtime import database


class ChatRooms:
    def __init__(self) -> None:
        self.changed = asyncio.Event()
        self._sockets: dict[str | None, set[BaseConsumer]] = {}
        self._stale: set[str | None] = set()
        self._changes_seen: set[tuple[str | None, int, datetime]] = set()

    def join(self, socket: BaseConsumer) -> None:
        self._sockets.setdefault(socket.room, set()).add(socket)
        self.mark_stale(socket.room)

    def leave(self, socket: BaseConsumer) -> None:
        room = self._sockets.get(socket.room, set())
        room.discard(socket)
        if not room:
            self._sockets.pop(socket.room, None)

    def mark_stale(self, room: str | None) -> None:
        if room in self._sockets:
            self._stale.add(room)
            self.changed.set()

    async def refresh(self) -> None:
        """Sends new lines to each room that has changed.

        One query also finds the changes that a moderator made, or whose notification was lost.
        """
        if not self._sockets:
            return
        changes = await database.read(reading.recent_changes)
        self._stale |= {room for room, *_ in changes - self._changes_seen}
        self._changes_seen = changes
        for room in list(self._stale):
            self._stale.discard(room)
            if readers := {socket: socket.chat_reader for socket in self._sockets.get(room, ())}:
                lines = await database.read(reading.lines_for, room, set(readers.values()))
                for socket, reader in readers.items():
                    # It may have been logged out meanwhile.
                    if socket.chat_reader == reader:
                        await socket.show_chat(lines[reader])
