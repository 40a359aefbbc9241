"""Background tasks whose failures are logged, and never end the server."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from time import monotonic
from typing import Any

from games.live.database import UNAVAILABLE

logger = logging.getLogger(__name__)

_REST_FOR_EACH_SECOND = 4
_LONGEST_REST = 3

# The loop holds tasks only weakly.
_running: set[asyncio.Task[None]] = set()


def spawn(work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.ensure_future(logged(work))
    _running.add(task)
    task.add_done_callback(_running.discard)


async def every_second(
    step: Callable[[], Awaitable[None]], or_when: asyncio.Event | None = None
) -> None:
    wake = or_when or asyncio.Event()
    while True:
        wake.clear()
        await logged(step())
        # However often it is woken, the step cannot take over the loop.
        await asyncio.sleep(0.1)
        with suppress(TimeoutError):
            await asyncio.wait_for(wake.wait(), 0.9)


async def sparingly(step: Callable[[], Awaitable[None]]) -> None:
    """Rests after a step whose cost grows with the site, so that moves get most of the time."""
    began = monotonic()
    await step()
    await asyncio.sleep(min(_REST_FOR_EACH_SECOND * (monotonic() - began), _LONGEST_REST))


async def logged(work: Awaitable[None]) -> None:
    try:
        await work
    except UNAVAILABLE as error:
        logger.warning("The database is unavailable: %s", error)
    except Exception:
        logger.exception("Background work failed")
