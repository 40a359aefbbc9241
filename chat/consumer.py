"""A socket that also carries the chat of its room."""

from collections.abc import Collection, Set
from typing import Self

from chat import queue, reading, services
from chat.messages import MarkRead, PostLine, ShowEarlier
from chat.reading import Page
from chat.wire import ChatLine, ChatUpdate
from realtime.consumer import BaseConsumer
from realtime.rooms import Room
from runtime import database
from runtime.background import log_failures


class ChatRoom(Room["ChatConsumer"]):
    kind = services.CHAT_KIND
    catch_up_seconds = 3
    _revision: int | None = None
    """The chat's, when all the sockets were last brought up to date."""

    @classmethod
    async def find_stale(cls, rooms: Collection[Self]) -> Collection[Self]:
        revisions = await database.read(reading.revisions_of, [room.id for room in rooms])
        return [room for room in rooms if room._revision != revisions.get(room.id)]

    @classmethod
    async def refresh_all(cls, rooms: Collection[Self]) -> None:
        shown = {room: room._revision for room in rooms}
        for room in rooms:
            room._revision = None
        revisions = await database.read(reading.revisions_of, [room.id for room in rooms])
        for room in rooms:
            outdated = room.take_outdated()
            if (revision := revisions.get(room.id)) is not None:
                sockets = outdated if revision == shown[room] else set(room.sockets)
                await log_failures(room._show(revision, sockets))

    async def _show(self, revision: int, sockets: Set["ChatConsumer"]) -> None:
        readers = {socket.user_id for socket in sockets}
        pages = await database.read(reading.pages_for, self.id, readers)
        for socket in sockets:
            if page := pages.get(socket.user_id):
                await socket.show_chat(page)
        self._revision = revision


class ChatConsumer(BaseConsumer):
    _page = Page([])
    """The latest lines, as they were last sent."""
    _earlier = 0
    """The `before` of the lines that precede all that were sent."""

    @property
    def has_chat(self) -> bool:
        return True

    async def on_open(self) -> None:
        if self.has_chat:
            self.join(ChatRoom.open(self.room.key))

    async def show_chat(self, page: Page) -> None:
        before, self._page = self._page, page
        shown, latest = ({line["id"] for line in each.lines} for each in (before, page))
        new = [line for line in page.lines if line["id"] not in shown]
        # A line that has only moved to an earlier page is not gone.
        gone = {pk for pk in shown - latest if pk >= page.earlier}
        if shown:
            gone |= page.removed - before.removed
        # Unless these simply follow what it has, it may lack some of the lines just before them.
        if not shown & latest or (new and new[0]["id"] < max(shown)):
            self._earlier = page.earlier
        if new or gone or page.earlier != before.earlier:
            await self._send_lines(new, sorted(gone))

    async def _send_lines(self, lines: list[ChatLine], gone: list[int]) -> None:
        update: ChatUpdate = {
            "type": "chat",
            "key": self.room.key,
            "lines": lines,
            "gone": gone,
            "more": bool(self._earlier),
            "read": self._page.read_up_to,
        }
        await self.send_json(update)

    async def _post(self, request: PostLine, arrived: int) -> None:
        await queue.post(self.user_id, self.room.key, request)

    async def _show_earlier(self, request: ShowEarlier, arrived: int) -> None:
        async with queue.turn():
            if not (before := self._earlier):
                return
            pages = await database.read(reading.pages_for, self.room.key, [self.user_id], before)
            if page := pages.get(self.user_id):
                self._earlier = page.earlier
                await self._send_lines(page.lines, [])

    async def _mark_read(self, request: MarkRead, arrived: int) -> None:
        if user_id := self.user_id:
            async with queue.turn():
                await database.write(services.mark_read, user_id, self.room.key, request.line)

    handlers = {PostLine: _post, ShowEarlier: _show_earlier, MarkRead: _mark_read}
