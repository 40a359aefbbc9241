"""An account's socket, as docs/programs/api.md describes it. Each account has a room."""

from collections.abc import Collection
from typing import Self

from accounts.authentication import BadToken
from games.live.lobby_room import lobby
from games.lobby.news import Standing, find_outdated, news_between, read_standings
from games.play.presence import room_of
from games.signals import NEWS_KIND
from kropki.serial import Json
from realtime.consumer import BaseConsumer
from realtime.rooms import Room
from runtime import database, timestamps


class NewsRoom(Room["NewsConsumer"]):
    kind = NEWS_KIND
    is_throttled = True

    def __init__(self, room_id: str) -> None:
        super().__init__(room_id)
        self._user_id = int(room_id)
        self._standing = Standing({}, {})

    @classmethod
    async def find_stale(cls, rooms: Collection[Self]) -> list[Self]:
        outdated = await database.read(find_outdated, cls._standings_of(rooms))
        return [room for room in rooms if room._user_id in outdated]

    @classmethod
    async def refresh_all(cls, rooms: Collection[Self]) -> None:
        # A socket that opens during the read must not begin with what was true before it opened.
        sockets = {room: list(room.sockets) for room in rooms}
        standings = await database.read(read_standings, cls._standings_of(rooms))
        for room in rooms:
            await room._show(standings[room._user_id], sockets[room])

    @classmethod
    def _standings_of(cls, rooms: Collection[Self]) -> dict[int, Standing]:
        return {room._user_id: room._standing for room in rooms}

    async def _show(self, standing: Standing, sockets: list["NewsConsumer"]) -> None:
        before, self._standing = self._standing, standing
        self.follow({*map(room_of, standing.games)})
        if standing.games.keys() - before.games.keys():
            # A move may have come after the read, and before its game was followed.
            self.mark_stale()
        for socket in sockets:
            if socket.user_id:
                await socket.show(standing)


class NewsConsumer(BaseConsumer):
    room_class = NewsRoom
    _shown: Standing | None = None

    async def admit(self, address: Json) -> str:
        if self.user_id is None:
            raise BadToken
        return str(self.user_id)

    async def on_open(self) -> None:
        # It lists who is online.
        lobby.mark_stale()

    async def show(self, standing: Standing) -> None:
        before, self._shown = self._shown, standing
        if before is None:
            account = {"nick": self.nick, "bot": self.is_bot, "now": timestamps.now_ms()}
            await self.send_json({"type": "me", **account, **standing.open_part()})
        else:
            for message in news_between(before, standing):
                await self.send_json(message)
