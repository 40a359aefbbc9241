"""What the server does by itself every hour."""

import asyncio

from accounts.repeats import forget_old_answers
from games.live import database
from games.live.tasks import logged
from players.services.erasure import forget_what_is_old

_HOUR = 60 * 60


async def keep_house() -> None:
    while True:
        await logged(database.apart(forget_what_is_old))
        await logged(database.apart(forget_old_answers))
        await asyncio.sleep(_HOUR)
