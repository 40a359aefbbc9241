"""Tells each page which of the nicks that it shows are online. It is no public protocol."""

import sys
from collections.abc import Collection, Set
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
    """It reads only what has changed, so its cost does not follow the number of nicks shown."""

    kind = ONLINE_ROOM
    is_throttled = True

    def __init__(self, room_id: str) -> None:
        super().__init__(room_id)
        self._read_at = timezone.now()
        self._known_changes: set[tuple[str, datetime]] = set()

    async def refresh(self) -> None:
        self.take_outdated()
        await self._find_changes()
        due = [(each, each.unjudged) for each in self.sockets if each.unjudged is not None]
        while due:
            batch, nicks = [], set[str]()
            while due and len(nicks) < _MAX_NICKS_READ_AT_ONCE:
                batch.append(due.pop())
                nicks |= batch[-1][1]
            online, concealment = await database.read(_read_online, nicks)
            for socket, judged in batch:
                # It may have named other nicks meanwhile.
                if socket.unjudged is judged:
                    found = (nick for nick in judged if nick in online)
                    shown = {n for n in found if not concealment.hides(online[n], socket.user_id)}
                    await socket.show_online(judged, shown)

    async def _find_changes(self) -> None:
        now = timezone.now()
        changes = await database.read(_changes_since, min(self._read_at, now) - _CHANGE_WINDOW)
        changed = {nick for nick, _ in changes - self._known_changes}
        self._read_at, self._known_changes = now, changes
        for socket in self.sockets if changed else ():
            if not changed.isdisjoint(socket.nicks):
                socket.unjudged = (socket.unjudged or set()) | (changed & socket.nicks)


class OnlineConsumer(BaseConsumer):
    nicks: Set[str] = frozenset()
    unjudged: Set[str] | None = None
    """Those of its nicks whose state it may have wrong. None if it is owed no answer."""
    _online: Set[str] = frozenset()

    async def _take_nicks(self, request: ShowNicks, arrived: int) -> None:
        # It may have closed since it asked, and would then never leave.
        if self in self.room.sockets:
            self.nicks = self.unjudged = frozenset(map(sys.intern, request.nicks))
            room = OnlineRoom.open()
            if self not in room.sockets:
                self.join(room)
            room.mark_outdated([self])

    handlers = {ShowNicks: _take_nicks}

    async def show_online(self, judged: Set[str], online: Set[str]) -> None:
        self._online, self.unjudged = (self._online & self.nicks) - judged | online, None
        await self.send_if_changed(OnlineNicks(type="online", nicks=sorted(self._online)))


def _changes_since(moment: datetime) -> set[tuple[str, datetime]]:
    changed = LastVisit.objects.filter(changed_at__gt=moment)
    return set(changed.values_list("user__nick", "changed_at"))


def _read_online(nicks: Collection[str]) -> tuple[dict[str, int], Concealment]:
    visits = LastVisit.objects.filter(user__nick__in=nicks).values_list(
        "user__nick", "user", "is_online"
    )
    online = {nick: user_id for nick, user_id, is_online in visits if is_online}
    return online, Concealment(online.values())
