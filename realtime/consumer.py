"""What every socket shares: entering its room, reading messages, their limits, pings, refusals."""

import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar

from autobahn.exception import Disconnected
from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.http import HttpRequest
from django.urls import path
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
from kropki.serial import Json
from realtime.hub import hub
from realtime.messages import Echo, Ping, Request, check_scope, id_in, one_of, parse_message
from realtime.refusals import SocketRefusal
from realtime.rooms import Room
from realtime.visitors import Visitor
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

Message = Mapping[str, object]
Handler = Callable[[Any, Any, int], Awaitable[Message | None]]
"""Takes a request and its time of arrival. Returns the answer, or None for a plain `ack`."""

routes: list[Any] = []


class BaseConsumer(AsyncWebsocketConsumer):
    """A socket in one room. A subclass that names a `route` is served there."""

    route: ClassVar[str]
    room_class: ClassVar[type[Room[Any]]]
    query_model: ClassVar[type[BaseModel] | None] = None
    """What its address may hold. Anything else is refused."""
    handlers: ClassVar[Mapping[type[Request], Handler]] = {}
    """The requests that it takes, besides those of its base classes."""
    is_anonymous: ClassVar[bool] = False
    """Whether it ignores the cookies and the token that its handshake may carry."""
    admits_pupils: ClassVar[bool] = False
    """Set it only if `admit` keeps a pupil to their class, and nobody outside learns of them."""
    _messages = one_of([Ping, Echo])

    room: Room[Any]
    query: Any = None
    user_id: int | None = None
    nick: str | None = None
    is_bot = False
    is_pupil = False
    token: Token | None = None
    """What it was opened with, unless that was a cookie."""
    role: str | None = None
    """What it is in the room as, such as a seat's colour. Change it with `take_role`."""
    lag_ms = 0
    """The connection's last measured round-trip time."""

    def __init_subclass__(cls) -> None:
        inherited = (getattr(base, "handlers", {}) for base in (*cls.__bases__, cls))
        cls.handlers = {request: run for each in inherited for request, run in each.items()}
        if "route" in vars(cls):
            cls._messages = one_of([*cls.handlers, Ping, Echo])
            application: Any = cls.as_asgi()
            routes.append(path(cls.route, application))

    def __init__(self) -> None:
        super().__init__()
        # Before the log-in is read, so that a log-out in between still closes the socket.
        self._opened_at = timestamps.monotonic_ms()
        self._rooms: list[Room[Any]] = []
        self._last_sent: dict[object, Message] = {}
        self._rate = limit_named("messages")
        self._arrivals: deque[int] = deque()
        self._pong_sent: int | None = None

    async def admit(self, address: Json) -> str | None:
        """Says who may enter: the id of the room for the route's arguments, or None to refuse."""
        return str(address.get("id", ""))

    async def on_open(self) -> None:
        """Called once it is in its room, before anything else can run."""

    def on_close(self) -> None:
        """Called once it has left its room."""

    def check_token(self, token: Token, request: Request) -> None:
        check_scope(token, request)

    def join(self, room: Room[Any]) -> None:
        """It leaves when it closes."""
        self._rooms.append(room)
        room.join(self)

    @property
    def opened_at(self) -> int:
        """By the system's clock as it is set now."""
        return timestamps.now_ms() - (timestamps.monotonic_ms() - self._opened_at)

    @cached_property
    def visitor(self) -> Visitor:
        """Kept, since every heartbeat asks each of thousands of sockets several times."""
        return Visitor(self.user_id, self.room.key, self.role, self.nick, self.is_bot)

    def take_role(self, role: str | None) -> None:
        self.role = role
        vars(self).pop("visitor", None)

    def deauthenticate(self) -> None:
        """Forgets the user, so that messages during the closing handshake act for nobody."""
        self.user_id = self.token = None
        self.take_role(None)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels' own loop makes a task for each message, and visits its one database thread.
        self.scope, self.base_send = scope, send
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)
                # `receive` does not yield while it has more, and a flood must not hold the loop.
                await asyncio.sleep(0)
        finally:
            for room in self._rooms:
                room.leave(self)
            if self._rooms:
                hub.sockets.remove(self)
                self.on_close()

    async def websocket_connect(self, message: Any) -> None:
        request = HttpRequest() if self.is_anonymous else request_from_scope(self.scope)
        self.language = translation.get_language_from_request(request)
        await self.accept()
        try:
            await self._enter(request)
        except BadFields as refusal:
            await self.reject(SocketRefusal.bad_message(refusal), CLOSE_BAD_ADDRESS)
        except BadToken as refusal:
            await self.reject(refusal, CLOSE_LOGGED_OUT)
        except Refusal as refusal:
            is_passing = refusal.code == "unavailable"
            await self.reject(refusal, CLOSE_TRY_AGAIN if is_passing else CLOSE_NOT_FOUND)
        except database.UNAVAILABLE:
            await self.reject(SocketRefusal("unavailable"), CLOSE_TRY_AGAIN)

    async def _enter(self, request: HttpRequest) -> None:
        if hub.is_cut_off:
            raise SocketRefusal("unavailable")
        if user := await self._authenticate(request):
            self.user_id, self.nick, self.is_bot = user.pk, user.nick, user.is_bot
            self.language, self.is_pupil = stored_language(user) or self.language, user.is_pupil
        if self.is_pupil and not self.admits_pupils:
            raise SocketRefusal("not-found")
        if self.query_model:
            self.query = parse_query(self.query_model, self.scope["query_string"])
        if (room_id := await self.admit(self.scope["url_route"]["kwargs"])) is None:
            raise SocketRefusal("not-found")
        self.room = self.room_class.open(room_id)
        self.join(self.room)
        hub.sockets.add(self)
        await self.on_open()

    async def _authenticate(self, request: HttpRequest) -> User | None:
        if (secret := bearer_secret(request)) is not None:
            self.token = await database.read(find_token, secret)
            return self.token.user
        if has_session_cookie(request):
            return await database.read(authenticated_user, request)
        return None

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        arrived, tick = timestamps.now_ms(), timestamps.monotonic_ms()
        data = bytes_data or (text_data or "").encode()
        try:
            self._check_rate(tick)
            message = parse_message(self._messages, data)
            if self.token and isinstance(message, Request):
                self.check_token(self.token, message)
        except Refusal as refusal:
            await self.refuse(id_in(data), refusal)
            if len(self._arrivals) > 2 * self._rate.amount:
                await self.close(CLOSE_FLOODING)
            return
        if isinstance(message, Ping):
            self._pong_sent = tick
            await self.send_json({"type": "pong", "now": arrived})
        elif isinstance(message, Echo):
            if self._pong_sent is not None:
                self.lag_ms, self._pong_sent = tick - self._pong_sent, None
        elif self._rooms and not hub.is_stopping:
            # Apart from this consumer's loop, so that the next message is stamped as it arrives.
            spawn(self._answer(message, arrived))

    async def _answer(self, request: Request, arrived: int) -> None:
        try:
            answer = await self.handlers[type(request)](self, request, arrived)
        except Refusal as refusal:
            # Its handler may keep it, and should not keep every frame too.
            await self.refuse(request.id, refusal.with_traceback(None))
        except database.UNAVAILABLE:
            await self.refuse(request.id, SocketRefusal("unavailable"))
        else:
            await self.send_json(answer or {"type": "ack", "id": request.id})

    def _check_rate(self, arrived: int) -> None:
        seconds = self._rate.get_expiry()
        self._arrivals.append(arrived)
        while self._arrivals[0] <= arrived - seconds * 1000:
            self._arrivals.popleft()
        if len(self._arrivals) > self._rate.amount:
            raise SocketRefusal.too_many_messages(self._rate)

    async def send_json(self, message: Message) -> None:
        await self.send_text(encode_json(message))

    async def send_if_changed(self, message: Message) -> None:
        """Sends a message unless it equals the last one of its type."""
        if message != self._last_sent.get(message["type"]):
            self._last_sent[message["type"]] = message
            await self.send_json(message)

    async def send_text(self, text: str) -> None:
        # Daphne raises this during the closing handshake, which must not stop a broadcast.
        with suppress(Disconnected):
            await self.send(text)

    async def refuse(self, request_id: str | None, refusal: Refusal) -> None:
        with translation.override(self.language):
            message = as_socket_message(refusal, request_id)
        await self.send_json(message)

    async def reject(self, refusal: Refusal, code: int) -> None:
        self.deauthenticate()
        await self.refuse(None, refusal)
        await self.close(code)

    async def close_for_now(self) -> None:
        self.deauthenticate()
        await self.close(CLOSE_TRY_AGAIN)

    async def close(self, code: int | bool | None = None, reason: str | None = None) -> None:
        with suppress(Disconnected):
            await super().close(code, reason)


class NotFoundConsumer(BaseConsumer):
    """For every other address, which Daphne would answer with status 500."""

    async def admit(self, address: Json) -> None:
        return None
