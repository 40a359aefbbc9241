"""What every socket shares: reading messages, their limits, pings and refusals."""

import json
from collections import deque
from contextlib import suppress
from typing import Any

from autobahn.exception import Disconnected
from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.http import HttpRequest
from django.utils import translation
from pydantic import BaseModel

from accounts.authentication import (
    BadToken,
    authenticated_user,
    bearer_secret,
    find_token,
    has_session_cookie,
    request_from_scope,
)
from accounts.locales import stored_language
from accounts.models import Token, User
from accounts.rate_limits import limit_named
from chat import reading
from games.live import chat_queue
from games.play import commands, parsing, token_rules
from games.play.presence import Visitor
from games.play.refusals import GameRefusal
from kropki import Colour
from kropki.serial import Json
from runtime import database, timestamps
from runtime.background import spawn
from runtime.errors import BadFields, Refusal, as_socket_message
from runtime.json_input import parse_query

CLOSE_BAD_ADDRESS = 4400
CLOSE_LOGGED_OUT = 4401
CLOSE_NOT_FOUND = 4404
CLOSE_FLOODING = 4429
CLOSE_TRY_AGAIN = 4503

encode_json = json.JSONEncoder(separators=(",", ":")).encode


class BaseConsumer(AsyncWebsocketConsumer):
    # The hub hands messages to sockets directly, so they need no channel of their own.
    channel_layer_alias = ""

    query_model: type[BaseModel] | None = None
    """What its address may hold. Anything else is refused."""
    query: Any = None
    user_id: int | None = None
    nick: str | None = None
    is_bot = False
    token: Token | None = None
    """What it was opened with, unless that was a cookie."""
    has_chat = True
    is_rated = False
    """Whether it is at the table of a rated game."""
    room: str | None = None
    """Whose chat it shows, as `room_columns` reads it."""
    colour: Colour | None = None
    lag_ms = 0
    """The connection's last measured round-trip time."""

    async def websocket_connect(self, message: Any) -> None:
        # Before the log-in is read, so that a log-out in between still closes the socket.
        self._opened_at = timestamps.monotonic_ms()
        request = request_from_scope(self.scope)
        self.language = translation.get_language_from_request(request)
        self._lines_shown: set[int] = set()
        self._rate = limit_named("messages")
        self._arrivals: deque[int] = deque()
        self._pong_sent: int | None = None
        await self.accept()
        try:
            if user := await self._authenticate(request):
                self.user_id, self.nick, self.is_bot = user.pk, user.nick, user.is_bot
                self.language = stored_language(user) or self.language
            if self.query_model:
                self.query = parse_query(self.query_model, self.scope["query_string"])
        except BadFields as refusal:
            await self.reject(parsing.bad_message(refusal), CLOSE_BAD_ADDRESS)
        except BadToken as refusal:
            await self.reject(refusal, CLOSE_LOGGED_OUT)
        except database.UNAVAILABLE:
            await self.reject(GameRefusal("unavailable"), CLOSE_TRY_AGAIN)
        else:
            await self.on_open()

    async def _authenticate(self, request: HttpRequest) -> User | None:
        if (secret := bearer_secret(request)) is not None:
            self.token = await database.read(find_token, secret)
            return self.token.user
        if has_session_cookie(request):
            return await database.read(authenticated_user, request)
        return None

    async def on_open(self) -> None:
        await self.reject(GameRefusal("not-found"), CLOSE_NOT_FOUND)

    def on_close(self) -> None:
        pass

    async def handle(self, request: commands.Command | commands.Preview, arrived: int) -> None:
        await self.refuse(request.id, GameRefusal("not-a-player"))

    def on_chat_posted(self) -> None:
        pass

    @property
    def opened_at(self) -> int:
        """By the system's clock as it is set now."""
        return timestamps.now_ms() - (timestamps.monotonic_ms() - self._opened_at)

    @property
    def visitor(self) -> Visitor:
        return Visitor(self.user_id, self.room, self.colour, self.nick, is_bot=self.is_bot)

    @property
    def chat_reader(self) -> reading.Reader:
        return reading.Reader(self.user_id, self.colour is not None)

    async def show_chat(self, lines: list[Json]) -> None:
        shown, self._lines_shown = self._lines_shown, {line["id"] for line in lines}
        if shown != self._lines_shown:
            new = [line for line in lines if line["id"] not in shown]
            await self.send_json(
                {"type": "chat", "lines": new, "gone": sorted(shown - self._lines_shown)}
            )

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.on_close()

    async def dispatch(self, message: Any) -> None:
        # Channels would visit its one database thread here, and again on disconnecting.
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        arrived, tick = timestamps.now_ms(), timestamps.monotonic_ms()
        data = bytes_data or (text_data or "").encode()
        try:
            self._check_rate(tick)
            message = parsing.parse_message(data)
            if self.token and isinstance(message, commands.Request):
                token_rules.check_may_send(self.token, message, is_rated=self.is_rated)
        except Refusal as refusal:
            await self.refuse(parsing.id_in(data), refusal)
            if len(self._arrivals) > 2 * self._rate.amount:
                await self.close(CLOSE_FLOODING)
            return
        if isinstance(message, commands.Ping):
            self._pong_sent = tick
            await self.send_json({"type": "pong", "now": arrived})
        elif isinstance(message, commands.Echo):
            if self._pong_sent is not None:
                self.lag_ms, self._pong_sent = tick - self._pong_sent, None
        elif not isinstance(message, commands.Chat):
            await self.handle(message, arrived)
        elif self.has_chat:
            spawn(self._chat(message))
        else:
            await self.refuse(message.id, GameRefusal("not-a-player"))

    async def _chat(self, chat: commands.Chat) -> None:
        try:
            await chat_queue.post(self.user_id, self.room, self.colour, chat)
        except Refusal as refusal:
            await self.refuse(chat.id, refusal)
        except database.UNAVAILABLE:
            await self.refuse(chat.id, GameRefusal("unavailable"))
        else:
            await self.send_json({"type": "ack", "id": chat.id})
            self.on_chat_posted()

    async def send_json(self, message: Json) -> None:
        await self.send_text(encode_json(message))

    async def send_text(self, text: str) -> None:
        # Daphne raises this during the closing handshake, which must not stop a broadcast.
        with suppress(Disconnected):
            await self.send(text)

    async def refuse(self, request_id: str | None, refusal: Refusal) -> None:
        with translation.override(self.language):
            message = as_socket_message(refusal, request_id)
        await self.send_json(message)

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        with suppress(Disconnected):
            await super().close(code, reason)

    def deauthenticate(self) -> None:
        """Forgets the user, so that messages during the closing handshake act for nobody."""
        self.user_id = self.colour = self.token = None

    async def reject(self, refusal: Refusal, code: int) -> None:
        self.deauthenticate()
        await self.refuse(None, refusal)
        await self.close(code)

    def _check_rate(self, arrived: int) -> None:
        seconds = self._rate.get_expiry()
        self._arrivals.append(arrived)
        while self._arrivals[0] <= arrived - seconds * 1000:
            self._arrivals.popleft()
        if len(self._arrivals) > self._rate.amount:
            raise GameRefusal.too_many_messages(self._rate)
