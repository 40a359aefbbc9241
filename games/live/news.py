"""An account's socket, as docs/programs/api.md describes it. All of them share one room."""

from accounts.authentication import BadToken
from games.live.lobby_room import lobby
from games.lobby.news import Standing, StandingsReader, news_between
from games.play.presence import room_of
from kropki.serial import Json
from realtime.consumer import BaseConsumer
from realtime.rooms import Room
from runtime import database, timestamps


class NewsRoom(Room["NewsConsumer"]):
    kind = "news"
    is_throttled = True

    def __init__(self, room_id: str) -> None:
        super().__init__(room_id)
        self._reader = StandingsReader()

    async def refresh(self) -> None:
        sockets = {socket: socket.user_id for socket in self.sockets if socket.user_id}
        standings = await database.read(self._reader.read, set(sockets.values()))
        self.follow({*map(room_of, self._reader.games)})
        for socket in sockets:
            if socket.user_id:
                await socket.show(standings[socket.user_id])


class NewsConsumer(BaseConsumer):
    room_class = NewsRoom
    _shown: Standing | None = None

    async def admit(self, address: Json) -> str:
        if self.user_id is None:
            raise BadToken
        return ""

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
