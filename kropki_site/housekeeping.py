"""What the server does by itself every hour."""

import asyncio

from accounts.repeats import forget_old_answers
from games import instants
from games.live import database
from games.live.tasks import logged
from games.services import pairing
from players.services.erasure import forget_what_is_old

_HOUR = 60 * 60


async def keep_house() -> None:
    while True:
        for chore in (forget_what_is_old, forget_old_answers, _forget_old_waits):
            await logged(database.apart(chore))
        await asyncio.sleep(_HOUR)


def _forget_old_waits() -> None:
    pairing.forget_old_waits(instants.now())
