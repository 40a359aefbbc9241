"""This process's sockets, and the messages sent to them. `kropki_site/jobs.py` runs its jobs."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from games.computer.driver import ComputerDriver
from games.live.chat_rooms import ChatRooms
from games.live.clocks import Clocks
from games.live.lobby_room import LobbyRoom, LobbySubscriber
from games.live.news_room import NewsRoom, NewsSubscriber
from games.live.rooms import Rooms, TableSubscriber
from games.lobby import arranging, no_shows, pairing
from games.play import presence, state_cache
from games.play.committer import Committer
from games.play.events import GameEvent
from games.play.presence import Visitor
from kropki.serial import Json
from realtime import sessions
from realtime.consumer import CLOSE_TRY_AGAIN, BaseConsumer
from realtime.heartbeat import Heartbeat
from realtime.relay import Relay
from realtime.visitors import VisitorStore
from realtime.workers import HEARTBEAT_TIMEOUT_MS
from runtime import database, metrics, timestamps
from runtime.background import spawn

_ALL_WORKERS_GROUP = "site"
# Someone who reloads or opens another page should not seem to leave.
_LINGER_MS = 2000
_SHUTDOWN_POLL_SECONDS, _MAX_SHUTDOWN_POLLS = 0.02, 150


class Hub:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self.is_stopping = False
        self.chat = ChatRooms()
        self.heartbeat: Heartbeat = Heartbeat(
            lambda: self.committer.queue_ms, lambda: self.visitors.unshared()
        )
        self.visitors = VisitorStore(self.heartbeat.worker_id, self._local_visitors)
        self.clocks = Clocks(self.heartbeat, self.visitors, lambda: self._rooms.subscribers.keys())
        self.committer = Committer(self.clocks)
        self.is_cut_off = False
        """Whether this worker cannot reach the database, though others can."""
        self.computer = ComputerDriver(self.committer, lambda: self._rooms.subscribers.keys())
        self.relay = Relay(self._groups, self._dispatch)
        self.news = NewsRoom(self.relay.groups_changed)
        self.tokens_changed = asyncio.Event()
        announce = partial(self.relay.send, _ALL_WORKERS_GROUP, {"type": "lobby-drawn"})
        self.lobby = LobbyRoom(self.heartbeat, self.visitors, announce)
        self._rooms = Rooms()
        self._table_sockets: set[TableSubscriber] = set()
        self._room_sockets: set[BaseConsumer] = set()
        self._recently_left: dict[Visitor, int] = {}

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.relay.start()
        metrics.SOCKETS.set_function(lambda: len(self._sockets()))

    async def stop(self) -> None:
        """Waits for the queued commands, then closes every socket so that its client reconnects."""
        self.is_stopping = True
        for _ in range(_MAX_SHUTDOWN_POLLS):
            if not self.committer.is_idle:
                await asyncio.sleep(_SHUTDOWN_POLL_SECONDS)
        await asyncio.sleep(_SHUTDOWN_POLL_SECONDS)
        await self._close_all_sockets()

    def health_problem(self) -> str | None:
        """Why this worker would not take a move now, if it would not. It asks nobody."""
        if self._loop is None:
            return None
        if self.is_stopping:
            return "stopping"
        if self.heartbeat.is_failing:
            return "no database"
        return "refusing moves" if self.clocks.has_blocked_games else None

    def join_table(self, socket: TableSubscriber) -> None:
        self._table_sockets.add(socket)
        self._rooms.join(socket)
        self.chat.join(socket)
        self.relay.groups_changed.set()
        self.computer.on_game_changed(socket.game_id, is_new=socket.seq == 0)

    def join_lobby(self, socket: LobbySubscriber) -> None:
        self.lobby.sockets.add(socket)
        if socket.reader.page == arranging.LOBBY_PAGE:
            self.chat.join(socket)
        self.lobby.changed.set()

    def join_room(self, socket: BaseConsumer, *, with_chat: bool) -> None:
        """Takes in another app's socket, which then counts as present, and closes on a log-out."""
        self._room_sockets.add(socket)
        if with_chat:
            self.chat.join(socket)

    def join_news(self, socket: NewsSubscriber) -> None:
        self._room_sockets.add(socket)
        self.news.sockets.add(socket)
        self.news.changed.set()
        self.lobby.changed.set()

    def leave_news(self, socket: NewsSubscriber) -> None:
        self._room_sockets.discard(socket)
        self.news.sockets.discard(socket)

    def leave_room(self, socket: BaseConsumer) -> None:
        self._room_sockets.discard(socket)
        self.chat.leave(socket)

    def leave_table(self, socket: TableSubscriber) -> None:
        self._table_sockets.discard(socket)
        self._rooms.leave(socket)
        self.chat.leave(socket)
        if socket.colour:
            self._recently_left[socket.visitor] = timestamps.monotonic_ms()

    def leave_lobby(self, socket: LobbySubscriber) -> None:
        self.lobby.sockets.discard(socket)
        self.chat.leave(socket)
        self._recently_left[socket.visitor._replace(waits_for=None)] = timestamps.monotonic_ms()

    def publish_chat(self, room: str | None) -> None:
        group = room if room and room in self._rooms.subscribers else _ALL_WORKERS_GROUP
        self._publish(group, {"type": "chat", "room": room})

    # Listeners, which may be called in any thread.

    def on_events_committed(self, events: dict[str, list[GameEvent]], **signal: object) -> None:
        self._call_on_loop(self._publish_events, events)

    def on_lobby_changed(self, **signal: object) -> None:
        self._call_on_loop(self._publish, _ALL_WORKERS_GROUP, {"type": "lobby"})

    def on_logged_out(self, user_id: int, **signal: object) -> None:
        message = {"type": "logged-out", "user": user_id, "at": timestamps.now_ms()}
        self._call_on_loop(self._publish, _ALL_WORKERS_GROUP, message)

    def on_tokens_revoked(self, **signal: object) -> None:
        self._call_on_loop(self._publish, _ALL_WORKERS_GROUP, {"type": "tokens"})

    # Jobs.

    async def share_presence(self) -> None:
        """Tells the other workers who is connected here, and each table who is at it."""
        if self.heartbeat.is_failing:
            return
        await self.visitors.publish()
        peers = self.heartbeat.cluster.peers
        game_ids = set(self._rooms.subscribers)
        if game_ids and (visitors := await self.visitors.at_tables(game_ids, peers)) is not None:
            await self._rooms.show_presence(game_ids, visitors)

    async def track_visitors(self) -> None:
        """The leader's work on everyone who is connected: marks absences, and pairs who waits."""
        everyone = await self.visitors.everyone(self.heartbeat.cluster.peers)
        if everyone is None or self.heartbeat.is_failing:
            return
        if pages := {(each.user_id or 0, each.waits_for) for each in everyone if each.waits_for}:
            await database.write(pairing.pair, pages, timestamps.now_ms())
        changes = await database.read(presence.find_absence_changes, everyone)
        if changes.left or changes.returned:
            await database.write(presence.store_absences, changes, timestamps.now_ms())
        for no_show in await database.read(no_shows.find, timestamps.now_ms()):
            await database.write(no_shows.call_off, no_show, timestamps.now_ms())

    async def leave_if_cut_off(self) -> None:
        """Sends everyone to the other workers, if only this one has lost the database."""
        peers = self.heartbeat.cluster.peers
        was_silent = bool(peers) and self.heartbeat.silence_ms > HEARTBEAT_TIMEOUT_MS
        is_cut_off = was_silent and await self.visitors.is_any_publishing(peers)
        # Twice running, since after an outage of them all one worker is always back first.
        if is_cut_off and self.is_cut_off:
            await self._close_all_sockets()
        self.is_cut_off = is_cut_off

    async def fill_in_lost_events(self) -> None:
        await self._rooms.catch_up(self.committer.has_commands_for)

    async def close_logged_out_sockets(self) -> None:
        """Polls for log-outs that this process was not told of, and closes their sockets."""
        has_sockets = self._table_sockets or self.lobby.sockets or self._room_sockets
        if has_sockets and (log_outs := await database.read(sessions.recent_log_outs)):
            sessions.close_opened_before(self._sockets(), log_outs)

    async def check_tokens(self) -> None:
        await sessions.check_tokens(self._sockets())

    def _groups(self) -> set[str]:
        return {_ALL_WORKERS_GROUP, *self._rooms.subscribers, *self.news.game_ids}

    def _call_on_loop(self, callback: Callable[..., None], *args: Any) -> None:
        """Schedules a callback on the event loop, from any thread, if the hub has started."""
        if self._loop:
            self._loop.call_soon_threadsafe(callback, *args)

    def _publish_events(self, events_by_game: dict[str, list[GameEvent]]) -> None:
        for game_id, events in events_by_game.items():
            message = {"type": "events", "game": game_id, "events": events}
            self.committer.after_acknowledgement(game_id, partial(self._publish, game_id, message))
            self.clocks.on_published(game_id, events)

    def _publish(self, group: str, message: Json) -> None:
        self._dispatch(message)
        # One that has started since the last heartbeat finds the news in the database.
        if self.heartbeat.cluster.peers:
            self.relay.send(group, message)

    def _dispatch(self, message: Json) -> None:
        if message["type"] == "events":
            state_cache.advance(message["game"], message["events"])
            spawn(self._rooms.deliver(message["game"], message["events"]))
            self.computer.on_game_changed(message["game"])
            if message["game"] in self.news.game_ids:
                self.news.changed.set()
        elif message["type"] == "chat":
            self.chat.mark_stale(message["room"])
        elif message["type"] == "lobby":
            self.lobby.changed.set()
            self.news.changed.set()
        elif message["type"] == "lobby-drawn":
            self.lobby.changed.set()
        elif message["type"] == "tokens":
            self.tokens_changed.set()
        elif message["type"] == "logged-out":
            sessions.close_opened_before(self._sockets(), {message["user"]: message["at"]})
            self.tokens_changed.set()

    async def _close_all_sockets(self) -> None:
        for socket in self._sockets():
            socket.deauthenticate()
            await socket.close(CLOSE_TRY_AGAIN)

    def _sockets(self) -> list[BaseConsumer]:
        return [*self._table_sockets, *self.lobby.sockets, *self._room_sockets]

    def _local_visitors(self) -> list[Visitor]:
        now = timestamps.monotonic_ms()
        self._recently_left = {
            who: at for who, at in self._recently_left.items() if now - at < _LINGER_MS
        }
        here = [socket.visitor for socket in self._sockets()]
        return [*here, *(self._recently_left.keys() - here)]


hub = Hub()
