"""Coroutines that run in the background. Their failures are logged, and never end the server."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from typing import Any

from runtime.database import UNAVAILABLE

logger = logging.getLogger(__name__)

# The loop holds tasks only weakly.
_running: set[asyncio.Task[None]] = set()


def spawn(work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.ensure_future(log_failures(work))
    _running.add(task)
    task.add_done_callback(_running.discard)


async def log_failures(work: Awaitable[None]) -> None:
    try:
        await work
    except UNAVAILABLE as error:
        logger.warning("The database is unavailable: %s", error)
    except Exception:
        logger.exception("Background work failed")
