"""Chat lines wait here, so that neither they nor a slow Redis can hold up a move."""

import asyncio

from chat import services
from games.play import commands
from games.play.refusals import GameRefusal
from kropki import Colour
from runtime import database

MAX_LINES_WAITING = 200

_one_at_a_time = asyncio.Lock()
_waiting = 0


async def post(
    user_id: int | None, room: str | None, colour: Colour | None, chat: commands.Chat
) -> None:
    """Stores a line once, however often it is sent, or raises `Refusal`."""
    global _waiting
    if _waiting >= MAX_LINES_WAITING:
        raise GameRefusal("unavailable")
    _waiting += 1
    try:
        async with _one_at_a_time:
            if line := await database.read(services.new_line, user_id, room, colour, chat):
                await asyncio.to_thread(services.count_against_rate, line)
                await database.write(services.store, line)
    finally:
        _waiting -= 1
