"""The sockets that show the lobby, or its notices on another page, in this process."""

import asyncio
from collections.abc import Callable, Container
from contextlib import suppress

from django.conf import settings

from games.live.lobby_store import LobbyStore
from games.lobby.arranging import DRAWN_PAGES
from games.lobby.drawing import Drawing, Online, draw
from games.lobby.readers import Reader, Readers
from kropki.serial import Json
from realtime.consumer import BaseConsumer
from realtime.heartbeat import Heartbeat
from realtime.visitors import VisitorStore
from runtime import database, redis_client, timestamps

# While everyone is at a table, the drawing serves only the next page that is opened.
_UNREAD_INTERVAL_MS = 5000


class LobbySubscriber(BaseConsumer):
    reader: Reader

    async def show(self, view: Json) -> None:
        raise NotImplementedError


class LobbyRoom:
    def __init__(
        self, heartbeat: Heartbeat, visitors: VisitorStore, on_shared: Callable[[], None]
    ) -> None:
        """`on_shared` tells the other workers that this one has left them a new drawing."""
        self.changed = asyncio.Event()
        self.sockets: set[LobbySubscriber] = set()
        self._heartbeat, self._visitors, self._on_shared = heartbeat, visitors, on_shared
        self._store = LobbyStore(heartbeat.worker_id)
        self._online: Online = {}
        self._drawn_at = -_UNREAD_INTERVAL_MS
        self._shared: Drawing | None = None
        """The drawing that all workers show. None if this worker is alone, or must draw its own."""

    def view_for_page(self, reader: Reader, nick: str | None) -> Json:
        """What a lobby's page starts with, until its socket opens. Call it in a page's thread."""
        if drawing := self._shared:
            online: Container[int] = drawing.players
        else:
            myself = {reader.user_id: nick} if reader.user_id and nick else {}
            online = everyone = {**self._online, **myself}
            drawing = draw(everyone, [reader.language])
        return Readers({reader}).views(drawing, online)[reader]

    async def refresh(self) -> None:
        sockets = list(self.sockets)
        readers = {socket.reader for socket in sockets}
        languages = {reader.language for reader in readers if reader.page in DRAWN_PAGES}
        drawing, is_own = await self._get_drawing(languages)
        if not sockets:
            return
        feed = await database.read(Readers, readers)
        online: Container[int] = self._online
        if drawing and not is_own:
            online = drawing.players
            with suppress(*redis_client.UNAVAILABLE):
                online = await self._store.online_among(feed.followed_ids)
        views = await database.read(feed.views, drawing, online)
        for socket in sockets:
            await socket.show(views[socket.reader])

    async def _get_drawing(self, languages: set[str]) -> tuple[Drawing | None, bool]:
        """Returns the latest drawing, if any is needed, and whether this worker has drawn it."""
        cluster = self._heartbeat.cluster
        if cluster.peers and not cluster.is_leader:
            with suppress(*redis_client.UNAVAILABLE):
                if drawing := await self._store.drawing():
                    self._shared = drawing
                    return drawing, False
        if (everyone := await self._visitors.everyone(cluster.peers)) is not None:
            self._online = {each.user_id: each.nick or "" for each in everyone if each.user_id}
        if cluster.peers and cluster.is_leader:
            is_unread = everyone is not None and all(each.game_id for each in everyone)
            is_recent = timestamps.monotonic_ms() - self._drawn_at < _UNREAD_INTERVAL_MS
            return self._shared if is_unread and is_recent else await self._draw_for_all(), True
        self._shared = None
        return await database.read(draw, self._online, languages) if languages else None, True

    async def _draw_for_all(self) -> Drawing:
        drawing = await database.read(draw, self._online, dict(settings.LANGUAGES))
        is_new, self._shared = drawing != self._shared, drawing
        self._drawn_at = timestamps.monotonic_ms()
        with suppress(*redis_client.UNAVAILABLE):
            await self._store.publish(drawing, self._online.keys())
            if is_new:
                self._on_shared()
        return drawing
