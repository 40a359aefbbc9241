"""This process's sockets, and the work that it does for them every second."""

from __future__ import annotations

import asyncio
from functools import partial

from games import instants, lobby
from games.computer.driver import Driver
from games.live import database, metrics
from games.live.chat_rooms import ChatRooms
from games.live.committer import Committer
from games.live.log_ins import recent_log_outs
from games.live.pulse import Pulse
from games.live.relay import Relay
from games.live.rooms import Follower, Rooms
from games.live.sockets import CLOSE_LOGGED_OUT, CLOSE_TRY_AGAIN, Socket
from games.live.tasks import every_second, sparingly, spawn
from games.services import pairing, sweeper
from games.services.heartbeat import Visitor
from kropki.serial import Json

_EVERY_WORKER = "site"
# Someone who reloads or opens another page should not seem to leave.
_LINGER = 2000
_TICK, _TICKS_TO_FINISH = 0.02, 150


class LobbyFollower(Socket):
    reader: lobby.Reader

    async def show(self, view: Json) -> None:
        raise NotImplementedError


class Hub:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self.is_stopping = False
        self.chat = ChatRooms()
        self.pulse = Pulse(self._visitors)
        self.committer = Committer(self.pulse.beat_if_overdue)
        self._computer = Driver(self.committer, self.publish, lambda: self._rooms.followers.keys())
        self._rooms = Rooms()
        self._at_tables: set[Follower] = set()
        self._in_lobby: set[LobbyFollower] = set()
        self._just_left: dict[Visitor, int] = {}
        self._lobby_changed = asyncio.Event()
        self._relay = Relay(lambda: {_EVERY_WORKER, *self._rooms.followers}, self._hear)

    def start(self) -> None:
        if self._loop is None:
            self._loop = asyncio.get_running_loop()
            self._relay.start()
            metrics.SOCKETS.set_function(lambda: len(self._at_tables) + len(self._in_lobby))
            spawn(every_second(self._computer.look_round, or_when=self._computer.wanted))
            spawn(every_second(self._beat_and_sweep))
            spawn(every_second(partial(self._rooms.catch_up, self.committer.has_commands_for)))
            spawn(every_second(self._find_log_outs))
            spawn(every_second(self.chat.refresh, or_when=self.chat.changed))
            spawn(
                every_second(partial(sparingly, self._refresh_lobby), or_when=self._lobby_changed)
            )

    async def stop(self) -> None:
        """Answers the commands in hand, and sends everyone to find another worker."""
        self.is_stopping = True
        for _ in range(_TICKS_TO_FINISH):
            if not self.committer.is_idle:
                await asyncio.sleep(_TICK)
        await asyncio.sleep(_TICK)
        for socket in self._sockets():
            socket.disown()
            await socket.close(CLOSE_TRY_AGAIN)

    def join_table(self, socket: Follower) -> None:
        self.start()
        self._at_tables.add(socket)
        self._rooms.join(socket)
        self.chat.join(socket)
        self._relay.groups_changed.set()
        self._computer.notice(socket.game_id, is_new=socket.seq == 0)

    def join_lobby(self, socket: LobbyFollower) -> None:
        self.start()
        self._in_lobby.add(socket)
        if socket.reader.page == lobby.LOBBY_PAGE:
            self.chat.join(socket)
        self._lobby_changed.set()

    def leave_table(self, socket: Follower) -> None:
        self._at_tables.discard(socket)
        self._rooms.leave(socket)
        self.chat.leave(socket)
        if socket.colour:
            self._just_left[socket.visitor] = instants.now()

    def leave_lobby(self, socket: LobbyFollower) -> None:
        self._in_lobby.discard(socket)
        self.chat.leave(socket)
        self._just_left[socket.visitor._replace(waits_for=None)] = instants.now()

    def publish(self, game_id: str, events: list[Json]) -> None:
        """Only for events that are committed."""
        if events:
            self._announce(game_id, {"type": "events", "game": game_id, "events": events})

    def publish_chat(self, room: str | None) -> None:
        self._announce(room or _EVERY_WORKER, {"type": "chat", "room": room})

    def on_lobby_changed(self, **signal: object) -> None:
        self._announce_from_thread({"type": "lobby"})

    def on_logged_out(self, user_id: int, **signal: object) -> None:
        self._announce_from_thread({"type": "logged-out", "user": user_id, "at": instants.now()})

    def _announce_from_thread(self, news: Json) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(self._announce, _EVERY_WORKER, news)

    def _announce(self, group: str, news: Json) -> None:
        self._hear(news)
        self._relay.send(group, news)

    def _hear(self, news: Json) -> None:
        if news["type"] == "events":
            spawn(self._rooms.deliver(news["game"], news["events"]))
            self._computer.notice(news["game"])
        elif news["type"] == "chat":
            self.chat.mark_stale(news["room"])
        elif news["type"] == "lobby":
            self._lobby_changed.set()
        elif news["type"] == "logged-out":
            self._log_out({news["user"]: news["at"]})

    def _log_out(self, moments: dict[int, int]) -> None:
        for socket in self._sockets() if moments else ():
            if socket.opened_at <= moments.get(socket.user_id or 0, 0):
                socket.disown()
                spawn(socket.close(CLOSE_LOGGED_OUT))

    async def _find_log_outs(self) -> None:
        """Those whose news was lost, or that a command made in another process."""
        if self._at_tables or self._in_lobby:
            self._log_out(await database.read(recent_log_outs))

    def _sockets(self) -> list[Socket]:
        return [*self._at_tables, *self._in_lobby]

    def _visitors(self) -> list[Visitor]:
        now = instants.now()
        self._just_left = {who: at for who, at in self._just_left.items() if now - at < _LINGER}
        here = [socket.visitor for socket in self._sockets()]
        return [*here, *(self._just_left.keys() - here)]

    async def _beat_and_sweep(self) -> None:
        # The beat comes first, so that no clock is judged before downtime is made up for.
        now = instants.now()
        everywhere = await self.pulse.beat(now)
        await self._rooms.show_presence(everywhere)
        for game_id in await database.read(sweeper.overdue_games, now):
            if not self.committer.has_commands_for(game_id):
                self.publish(game_id, await database.write(sweeper.end_if_overdue, game_id, now))
        visitors = everywhere.visitors
        if pages := {(each.user_id or 0, each.waits_for) for each in visitors if each.waits_for}:
            await database.write(pairing.pair, pages, now)

    async def _refresh_lobby(self) -> None:
        if sockets := list(self._in_lobby):
            views = await database.read(lobby.views_for, {socket.reader for socket in sockets})
            for socket in sockets:
                await socket.show(views[socket.reader])


hub = Hub()
