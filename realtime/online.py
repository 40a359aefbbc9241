"""Tells each page which of the nicks that it shows are online. It is no public protocol."""

import asyncio
import sys
from collections.abc import Collection, Iterable, Set
from datetime import datetime, timedelta
from typing import Annotated, ClassVar, Literal

from django.utils import timezone
from pydantic import Field

from accounts.models.privacy import Concealment
from accounts.nicks import MAX_LENGTH
from realtime.consumer import BaseConsumer
from realtime.messages import Request
from realtime.models import LastVisit
from realtime.presence import ONLINE_ROOM
from realtime.rooms import Room
from realtime.wire import OnlineNicks
from runtime import database
from runtime.json_input import at_most

MAX_NICKS = 400
_MAX_NICKS_READ_AT_ONCE = 2000
# Longer than a transaction, so that a change that commits late is still seen.
_CHANGE_WINDOW = timedelta(seconds=5)


class ShowNicks(Request):
    type: Literal["nicks"]
    nicks: Annotated[
        list[Annotated[str, Field(max_length=MAX_LENGTH + 1, pattern=r"^[^\x00]*$")]],
        at_most(MAX_NICKS),
    ]
    needs_play_scope: ClassVar[bool] = False


class OnlineRoom(Room["OnlineConsumer"]):
    """Its work follows the number of arrivals and departures, and not that of pages or nicks."""

    kind = ONLINE_ROOM
    is_throttled = True

    def __init__(self, room_id: str) -> None:
        super().__init__(room_id)
        self._read_at = timezone.now()
        self._known_changes: set[tuple[str, datetime]] = set()
        self._watchers: dict[str, set[OnlineConsumer]] = {}
        self._due: dict[OnlineConsumer, set[str]] = {}
        """The nicks of each socket whose state it may have wrong."""

    def watch(self, socket: "OnlineConsumer", nicks: Iterable[str]) -> None:
        self._forget(socket)
        socket.nicks = tuple({*map(sys.intern, nicks)})
        for nick in socket.nicks:
            self._watchers.setdefault(nick, set()).add(socket)
        self._due[socket] = set(socket.nicks)
        self.mark_outdated([socket])

    def leave(self, socket: "OnlineConsumer") -> None:
        self._forget(socket)
        super().leave(socket)

    def _forget(self, socket: "OnlineConsumer") -> None:
        self._due.pop(socket, None)
        for nick in socket.nicks:
            self._watchers[nick].remove(socket)
            if not self._watchers[nick]:
                del self._watchers[nick]

    async def refresh(self) -> None:
        self.take_outdated()
        await self._find_changes()
        due = list(self._due.items())
        while due:
            batch, nicks = [], set[str]()
            while due and len(nicks) < _MAX_NICKS_READ_AT_ONCE:
                batch.append(due.pop())
                nicks |= batch[-1][1]
            online, concealment = await database.read(_read_online, nicks)
            for socket, judged in batch:
                # It may have left, or named other nicks, meanwhile.
                if self._due.get(socket) is judged:
                    del self._due[socket]
                    found = (nick for nick in judged if nick in online)
                    shown = {n for n in found if not concealment.hides(online[n], socket.user_id)}
                    await socket.show_online(judged, shown)
                    await asyncio.sleep(0)

    async def _find_changes(self) -> None:
        now = timezone.now()
        changes = await database.read(_changes_since, min(self._read_at, now) - _CHANGE_WINDOW)
        for nick, _ in changes - self._known_changes:
            for socket in self._watchers.get(nick, ()):
                self._due.setdefault(socket, set()).add(nick)
        self._read_at, self._known_changes = now, changes


class OnlineConsumer(BaseConsumer):
    nicks: tuple[str, ...] = ()
    _online: tuple[str, ...] | None = None
    """What it was last sent."""

    async def _take_nicks(self, request: ShowNicks, arrived: int) -> None:
        # It may have closed since it asked, and would then never leave.
        if self in self.room.sockets:
            room = OnlineRoom.open()
            if self not in room.sockets:
                self.join(room)
            room.watch(self, request.nicks)

    handlers = {ShowNicks: _take_nicks}

    async def show_online(self, judged: Set[str], online: Set[str]) -> None:
        """`online` are among `judged`. Its other nicks stay as they were."""
        known = {*(self._online or ())} - judged | online
        before, self._online = self._online, tuple(filter(known.__contains__, self.nicks))
        if self._online != before:
            await self.send_json(OnlineNicks(type="online", nicks=sorted(self._online)))


def _changes_since(moment: datetime) -> set[tuple[str, datetime]]:
    changed = LastVisit.objects.filter(changed_at__gt=moment)
    return set(changed.values_list("user__nick", "changed_at"))


def _read_online(nicks: Collection[str]) -> tuple[dict[str, int], Concealment]:
    visits = LastVisit.objects.filter(user__nick__in=nicks).values_list(
        "user__nick", "user", "is_online"
    )
    online = {nick: user_id for nick, user_id, is_online in visits if is_online}
    return online, Concealment(online.values())
