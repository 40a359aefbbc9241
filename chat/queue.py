"""Requests to chats wait here, so that neither they nor a slow Redis can hold up a move."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from chat import services
from chat.messages import PostLine
from realtime.refusals import SocketRefusal
from runtime import database

MAX_WAITING = 200

_one_at_a_time = asyncio.Lock()
_waiting = 0


@asynccontextmanager
async def turn() -> AsyncIterator[None]:
    global _waiting
    if _waiting >= MAX_WAITING:
        raise SocketRefusal("unavailable")
    _waiting += 1
    try:
        async with _one_at_a_time:
            yield
    finally:
        _waiting -= 1


async def post(user_id: int | None, key: str, request: PostLine) -> None:
    """Stores a line once, however often it is sent, or raises `Refusal`."""
    async with turn():
        if line := await database.read(services.new_line, user_id, key, request):
            await asyncio.to_thread(services.count_against_rate, line)
            await database.write(services.store, line)
