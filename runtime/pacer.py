"""Decides when a page may run, so that most moves have the interpreter to themselves.

A move gives up the interpreter's lock at every system call. Beside a thread that draws a page it
waits to get the lock back each time, so a bound on the number of threads is not enough.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from time import monotonic, sleep

# While games are played, each lane's pages get this share of a core, after a short burst.
CPU_SHARE = 1 / 3
BURST_CPU_SECONDS = 0.2
PLAY_WINDOW_SECONDS = 60
# One heavy page must not make everyone else wait for long.
MAX_REST_SECONDS = 0.5
# A page that takes longer is probably waiting for the database, so the next starts beside it.
HEAD_START_SECONDS = 0.05
# In all, for one turn of a page. Moves that never cease cannot keep it out.
MAX_YIELD_SECONDS = 0.02
_POLL_SECONDS = 0.001

_BURST_SECONDS = BURST_CPU_SECONDS / CPU_SHARE


class Pacer:
    """Use it on the event loop, except for `record_move` and `yield_to_moves`."""

    def __init__(self, has_move_in_hand: Callable[[], bool]) -> None:
        self._has_move_in_hand = has_move_in_hand
        self._last_move_at = self._last_start_at = -math.inf
        # For each lane, when the processor time that its pages have used will have been earned.
        self._paid_off_at: defaultdict[Hashable, float] = defaultdict(lambda: -math.inf)
        self._resting: defaultdict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._starting, self._finished = asyncio.Lock(), asyncio.Event()

    def record_move(self) -> None:
        self._last_move_at = monotonic()

    async def wait_to_start(self, lane: Hashable) -> None:
        """Pages start one by one. Otherwise all that rest would wake together."""
        if not self._is_anyone_playing:
            return
        async with self._resting[lane]:
            while True:
                if (rest := self._rest_seconds(lane)) > 0:
                    await asyncio.sleep(rest)
                async with self._starting:
                    await self._wait_for_last_page()
                    # That page may have been this lane's, and have earned it a rest.
                    if self._rest_seconds(lane) <= 0:
                        self._finished.clear()
                        self._last_start_at = monotonic()
                        return

    def _rest_seconds(self, lane: Hashable) -> float:
        return self._paid_off_at[lane] - _BURST_SECONDS - monotonic()

    async def _wait_for_last_page(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._last_start_at + HEAD_START_SECONDS - monotonic()):
                await self._finished.wait()

    def yield_to_moves(self, max_seconds: float) -> float:
        """Blocks a page's thread while a move is in hand, and returns the seconds that it took."""
        began = now = monotonic()
        while self._has_move_in_hand() and now - began < max_seconds:
            sleep(_POLL_SECONDS)
            now = monotonic()
        return now - began

    def record_finish(self, lane: Hashable, cpu_seconds: float) -> None:
        self._finished.set()
        if self._is_anyone_playing:
            now = monotonic()
            paid_off_at = max(self._paid_off_at[lane], now) + cpu_seconds / CPU_SHARE
            self._paid_off_at[lane] = min(paid_off_at, now + _BURST_SECONDS + MAX_REST_SECONDS)

    def rest_after(self, seconds: float) -> float:
        """How long a child process must idle after so much work, to have the share of a lane."""
        rest = seconds / CPU_SHARE - seconds if self._is_anyone_playing else 0
        return min(rest, MAX_REST_SECONDS)

    @property
    def _is_anyone_playing(self) -> bool:
        return monotonic() - self._last_move_at < PLAY_WINDOW_SECONDS
