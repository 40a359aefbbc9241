"""A room is the sockets of one worker that follow one thing. Its key is `<kind>-<id>`."""

from __future__ import annotations

import asyncio
from collections.abc import Collection, Iterable, Mapping, Set
from time import monotonic
from typing import Any, ClassVar, Generic, Self, TypeVar

from realtime.relay import Topic, relay
from realtime.sockets import OpenSocket
from realtime.visitors import Visitor
from runtime.background import log_failures
from runtime.scheduler import Job

Socket = TypeVar("Socket", bound=OpenSocket)

kinds: dict[str, type[Room[Any]]] = {}
_followers: dict[str, set[Room[Any]]] = {}


def room_key(kind: str, room_id: str) -> str:
    return f"{kind}-{room_id}" if room_id else kind


def split_key(key: str) -> tuple[str, str]:
    kind, _, room_id = key.partition("-")
    return kind, room_id


class Room(Generic[Socket]):
    """A subclass that names a `kind` is registered, and gets a job that refreshes its rooms."""

    kind: ClassVar[str]
    catch_up_seconds: ClassVar[float] = 1
    """How often to look for changes whose announcement was lost, or whose refresh failed."""
    is_throttled: ClassVar[bool] = False
    """Whether refreshing is slow work, which must leave most of the time to moves."""
    shows_presence: ClassVar[bool] = False
    stays_open: ClassVar[bool] = False
    """Whether a room is kept and refreshed even when it is empty."""
    has_group: ClassVar[bool] = False
    """Whether messages are sent to just those workers that have the room."""

    opened: ClassVar[dict[str, Any]]
    """This worker's rooms of the kind, by id."""
    _stale: ClassVar[set[Any]]
    _wake: ClassVar[asyncio.Event]
    _caught_up_at: ClassVar[float] = 0

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            kinds[cls.kind] = cls
            cls.opened, cls._stale, cls._wake = {}, set(), asyncio.Event()

    def __init__(self, room_id: str) -> None:
        self.id, self.key = room_id, room_key(self.kind, room_id)
        self.sockets: set[Socket] = set()
        self._outdated: set[Socket] = set()
        self._followed: Set[str] = frozenset()

    @classmethod
    def open(cls, room_id: str = "") -> Self:
        room: Self = cls.opened.get(room_id) or cls(room_id)
        cls.opened[room_id] = room
        return room

    def join(self, socket: Socket) -> None:
        self.sockets.add(socket)
        self.mark_outdated([socket])
        if self.has_group:
            relay.groups_changed.set()

    def leave(self, socket: Socket) -> None:
        self.sockets.discard(socket)
        self._outdated.discard(socket)
        if not self.sockets and not self.stays_open:
            del self.opened[self.id]
            self._stale.discard(self)
            self.follow(frozenset())

    def mark_stale(self) -> None:
        self.mark_outdated(self.sockets)

    def mark_outdated(self, sockets: Iterable[Socket]) -> None:
        """Has the room refreshed for the sake of these sockets."""
        self._outdated.update(sockets)
        self._stale.add(self)
        self._wake.set()

    def take_outdated(self) -> set[Socket]:
        """The sockets that a refresh is for: all after a change or a catch-up, or else the new."""
        outdated, self._outdated = self._outdated, set()
        return outdated

    def mark_stale_on_peers(self) -> None:
        _CHANGED.send_to_peers([self.key])

    def follow(self, keys: Set[str]) -> None:
        """Has this room refreshed whenever one of those changes, in place of any it followed."""
        # It may have closed while it was being refreshed.
        keys = keys if self.sockets else frozenset()
        for key in self._followed - keys:
            _followers[key].remove(self)
            if not _followers[key]:
                del _followers[key]
        for key in keys - self._followed:
            _followers.setdefault(key, set()).add(self)
            relay.groups_changed.set()
        self._followed = keys

    async def refresh(self) -> None:
        """Brings the sockets up to date, after a change or a new socket."""

    @classmethod
    async def refresh_all(cls, rooms: Collection[Self]) -> None:
        """Override this in place of `refresh`, to read many rooms with one query."""
        for room in rooms:
            await log_failures(room.refresh())

    @classmethod
    async def find_stale(cls, rooms: Collection[Self]) -> Collection[Self]:
        """Those that may have changed unannounced. Override it if refreshing all costs too much."""
        return rooms

    @classmethod
    async def show_presence(cls, visitors: Mapping[Self, list[Visitor]]) -> None:
        """Is given each room's visitors, on all workers, after every heartbeat."""
        for room, present in visitors.items():
            nicks = sorted({visitor.nick for visitor in present if visitor.nick})
            await room.send_if_changed({"type": "presence", "nicks": nicks})

    async def send_if_changed(self, message: Mapping[str, object]) -> None:
        for socket in list(self.sockets):
            await socket.send_if_changed(message)

    @classmethod
    def job(cls) -> Job:
        return Job(cls._update, wake=cls._wake, throttled=cls.is_throttled)

    @classmethod
    async def _update(cls) -> None:
        if cls.opened and monotonic() - cls._caught_up_at >= cls.catch_up_seconds:
            cls._caught_up_at = monotonic()
            for room in await cls.find_stale(list(cls.opened.values())):
                room._outdated.update(room.sockets)
                cls._stale.add(room)
        rooms, cls._stale = cls._stale, set()
        if rooms:
            await cls.refresh_all(rooms)


def changed(*keys: str) -> None:
    """Has these rooms refreshed on every worker. It is published as any `Topic` is."""
    _CHANGED.publish(keys)


def mark_followers_stale(key: str) -> None:
    for room in _followers.get(key, ()):
        room.mark_stale()


def wanted_groups() -> set[str]:
    own = (room.key for kind in kinds.values() if kind.has_group for room in kind.opened.values())
    return {*own, *_followers}


def _on_changed(keys: Collection[str]) -> None:
    for key in keys:
        kind, room_id = split_key(key)
        if kind in kinds and (room := kinds[kind].opened.get(room_id)):
            room.mark_stale()
        mark_followers_stale(key)


_CHANGED = Topic("changed", _on_changed)
