"""The sockets in this process that follow an account's news."""

import asyncio
from collections.abc import Set

from games.lobby.news import Standing, StandingsReader
from realtime.consumer import BaseConsumer
from runtime import database


class NewsSubscriber(BaseConsumer):
    async def show(self, standing: Standing) -> None:
        raise NotImplementedError


class NewsRoom:
    def __init__(self, groups_changed: asyncio.Event) -> None:
        self.changed = asyncio.Event()
        self.sockets: set[NewsSubscriber] = set()
        self._groups_changed = groups_changed
        self._reader = StandingsReader()

    @property
    def game_ids(self) -> Set[str]:
        """The games whose events are news to someone here."""
        return self._reader.games.keys()

    async def refresh(self) -> None:
        sockets = {socket: socket.user_id for socket in self.sockets if socket.user_id}
        if not sockets:
            self._reader = StandingsReader()
            return
        followed = self.game_ids
        standings = await database.read(self._reader.read, set(sockets.values()))
        if self.game_ids != followed:
            self._groups_changed.set()
        for socket in sockets:
            if socket.user_id:
                await socket.show(standings[socket.user_id])
