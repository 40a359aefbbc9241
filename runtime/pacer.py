"""Decides when a page may start, so that most moves have the interpreter to themselves.

A move gives up the interpreter's lock at every system call. Beside a thread that draws a page it
waits to get the lock back each time, so a bound on the number of threads is not enough.
"""

import asyncio
import math
from collections.abc import Callable
from time import monotonic

# While games are played, pages get this share of a core, after a short burst.
CPU_SHARE = 1 / 3
BURST_CPU_SECONDS = 0.2
PLAY_WINDOW_SECONDS = 60
# One heavy page must not make everyone else wait for long.
MAX_REST_SECONDS = 0.5
# Moves that never cease cannot keep pages out.
MAX_YIELD_SECONDS = 0.02
_POLL_SECONDS = 0.001

_BURST_SECONDS = BURST_CPU_SECONDS / CPU_SHARE


class Pacer:
    """Use it on the event loop, except for `record_move`."""

    def __init__(self, has_move_in_hand: Callable[[], bool]) -> None:
        self._has_move_in_hand = has_move_in_hand
        self._last_move_at = -math.inf
        # When the processor time that pages have used will have been earned.
        self._paid_off_at = -math.inf

    def record_move(self) -> None:
        self._last_move_at = monotonic()

    async def wait_to_start(self) -> None:
        if (rest := self._paid_off_at - _BURST_SECONDS - monotonic()) > 0:
            await asyncio.sleep(rest)
        deadline = monotonic() + MAX_YIELD_SECONDS
        while self._has_move_in_hand() and monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)

    def record_finish(self, cpu_seconds: float) -> None:
        now = monotonic()
        if now - self._last_move_at < PLAY_WINDOW_SECONDS:
            paid_off_at = max(self._paid_off_at, now) + cpu_seconds / CPU_SHARE
            self._paid_off_at = min(paid_off_at, now + _BURST_SECONDS + MAX_REST_SECONDS)
