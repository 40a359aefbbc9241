"""The sockets that show the lobby, or its notices on another page. They are no public protocol."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Literal

from django.conf import settings
from pydantic import Field

from chat.access import Audience, register
from chat.consumer import ChatConsumer
from games.live import lobby_store
from games.lobby.arranging import DRAWN_PAGES, LOBBY_PAGE
from games.lobby.counts import CountCache
from games.lobby.drawing import Drawing, Online, draw
from games.lobby.readers import Reader, Readers, mark_pages_read
from games.play.presence import TABLE_KIND
from kropki.serial import Json
from realtime.hub import hub
from realtime.messages import Request
from realtime.online import OnlineConsumer
from realtime.rooms import Room
from runtime import database, redis_client, timestamps
from runtime.json_input import StrictModel

# While everyone is at a table, the drawing serves only the next page that is opened.
_UNREAD_INTERVAL_MS = 5000


class LobbyRoom(Room["LobbyConsumer"]):
    kind = "lobby"
    is_throttled = True
    # The leader draws it for the other workers, and a page starts from the latest drawing.
    stays_open = True

    def __init__(self, room_id: str) -> None:
        super().__init__(room_id)
        self._online: Online = {}
        self._drawn_at = -_UNREAD_INTERVAL_MS
        self._counts = CountCache()
        self._have_read: set[Reader] = set()
        self._shared: Drawing | None = None
        """The drawing that all workers show. None if this worker is alone, or must draw its own."""
        self._latest: Drawing | None = None
        """The drawing that this worker's sockets show, if any does."""

    def view_for_page(self, reader: Reader, nick: str | None) -> Json:
        """What a lobby's page starts with, until its socket opens. Call it in a page's thread."""
        drawing = self._latest
        if not (drawing and reader.language in drawing.by_language):
            myself = {reader.user_id: nick} if reader.user_id and nick else {}
            drawing = draw({**self._online, **myself}, [reader.language])
        own_parts = Readers({reader}) if reader.user_id else _parts_of_visitor(reader)
        return own_parts.views(drawing)[reader]

    def mark_page_read(self, socket: "LobbyConsumer") -> None:
        """Stored at the next refresh, with others'. The page asks until its count has fallen."""
        self._have_read.add(socket.reader)
        self.mark_outdated([socket])

    async def refresh(self) -> None:
        sockets = self.take_outdated()
        if have_read := self._have_read:
            self._have_read = set()
            await database.write(mark_pages_read, have_read)
        readers = {socket.reader for socket in sockets}
        drawing = None
        # Newcomers on other pages show no drawing, and the next catch-up lists them as online.
        if sockets == self.sockets or _languages_drawn_for(sockets):
            drawing = self._latest = await self._get_drawing(_languages_drawn_for(self.sockets))
        if not sockets:
            return
        newcomers = {socket.user_id for socket in sockets if not socket.shown}
        counts_of = partial(self._counts.read, afresh=newcomers)
        own_parts = await database.read(Readers, readers, counts_of)
        views = await database.read(own_parts.views, drawing)
        for socket in sockets:
            if (view := views[socket.reader]) != socket.shown:
                await socket.show(view)
                # So that a move need not wait for a crowd's pages.
                await asyncio.sleep(0)

    async def _get_drawing(self, languages: set[str]) -> Drawing | None:
        """Returns the latest drawing, if any is needed."""
        cluster = hub.heartbeat.cluster
        if cluster.peers and not cluster.is_leader:
            with suppress(*redis_client.UNAVAILABLE):
                if drawing := await lobby_store.fetch():
                    self._shared = drawing
                    return drawing
        if (everyone := await hub.visitors.everyone(cluster.peers)) is not None:
            self._online = {each.user_id: each.nick or "" for each in everyone if each.user_id}
        if cluster.peers and cluster.is_leader:
            at_tables = (each.room.startswith(f"{TABLE_KIND}-") for each in everyone or ())
            is_unread = everyone is not None and all(at_tables)
            is_recent = timestamps.monotonic_ms() - self._drawn_at < _UNREAD_INTERVAL_MS
            return self._shared if is_unread and is_recent else await self._draw_for_all()
        self._shared = None
        return await database.read(draw, self._online, languages) if languages else None

    async def _draw_for_all(self) -> Drawing:
        drawing = await database.read(draw, self._online, dict(settings.LANGUAGES))
        is_new, self._shared = drawing != self._shared, drawing
        self._drawn_at = timestamps.monotonic_ms()
        with suppress(*redis_client.UNAVAILABLE):
            await lobby_store.publish(drawing)
            if is_new:
                self.mark_stale_on_peers()
        return drawing


@cache
def _parts_of_visitor(reader: Reader) -> Readers:
    """Nothing concerns someone who is not logged in, but even the empty queries take time."""
    return Readers({reader})


def _languages_drawn_for(sockets: Iterable["LobbyConsumer"]) -> set[str]:
    return {socket.reader.language for socket in sockets if socket.reader.page in DRAWN_PAGES}


class _Query(StrictModel):
    page: str = Field("/", max_length=2000)
    setting: str = Field("", max_length=100)


class MarkPageRead(Request):
    type: Literal["page-read"]


class LobbyConsumer(ChatConsumer, OnlineConsumer):
    """Keeps the lobby's sections fresh, or with `?page=` only the notices of another page.

    Its role names the presets whose wait the page shows, which keeps the player in their queues.
    """

    route = "ws/lobby/"
    room_class = LobbyRoom
    query_model = _Query
    admits_pupils = True

    @property
    def has_chat(self) -> bool:
        return self.reader.page == LOBBY_PAGE

    async def on_open(self) -> None:
        # A pupil gets their own notices, and none of the lobby's lists of strangers.
        page = "" if self.is_pupil and self.query.page in DRAWN_PAGES else self.query.page
        self.reader = Reader(self.user_id, self.language, page, self.is_pupil)
        self.shown: Json = {}
        self.take_role(self.query.setting or None)
        await super().on_open()

    def on_close(self) -> None:
        hub.linger(self.visitor._replace(role=None))

    async def _mark_page_read(self, request: MarkPageRead, arrived: int) -> None:
        if self.user_id:
            lobby.mark_page_read(self)

    handlers = {MarkPageRead: _mark_page_read}

    async def show(self, view: Json) -> None:
        self.take_role(self.query.setting or (None if view["is_paused"] else view["setting"]))
        before, self.shown = self.shown, view
        if changed := {name: part for name, part in view.items() if before.get(name) != part}:
            await self.send_json({"type": "lobby", **changed})


lobby = LobbyRoom.open()
register(lobby.kind, lambda room_id: Audience())
