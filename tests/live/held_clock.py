"""A server whose time passes only when a test says so, and whose commits a test can hold back."""

import asyncio
import mmap
import struct
from contextlib import contextmanager
from functools import partial

from games.live.clocks import Clocks
from realtime.models import Worker
from realtime.workers import HEARTBEAT_TIMEOUT_MS
from runtime import timestamps
from tests.support.server import Server
from tests.support.waiting import eventually

_STATE = struct.Struct("q?")


class _Shared:
    """The time, and whether commits are held, in a file that both processes have mapped."""

    def __init__(self, path):
        with path.open("r+b") as file:
            self._memory = mmap.mmap(file.fileno(), 0)

    def now(self):
        return _STATE.unpack(self._memory)[0]

    def is_holding(self):
        return _STATE.unpack(self._memory)[1]

    def write(self, now, is_holding):
        self._memory[:] = _STATE.pack(now, is_holding)


class HeldClockServer(Server):
    def __init__(self, folder, **environment):
        path = folder / "clock"
        path.write_bytes(_STATE.pack(timestamps.now_ms(), False))
        super().__init__(folder, prepare=partial(_hold_the_clock, path), **environment)
        self._shared = _Shared(path)

    @property
    def now(self):
        return self._shared.now()

    def advance(self, milliseconds):
        """Returns once the server has seen the new time. A longer leap would be an outage."""
        assert milliseconds < HEARTBEAT_TIMEOUT_MS
        self._shared.write(self.now + milliseconds, self._shared.is_holding())
        eventually(lambda: self.backstage(_heartbeat)[0] == self.now)

    def wait_for_a_heartbeat(self):
        """Each one wakes the job that ends overdue games."""
        last = self.backstage(_heartbeat)
        eventually(lambda: self.backstage(_heartbeat) != last)

    @contextmanager
    def holding_commits(self):
        self._shared.write(self.now, True)
        try:
            yield
        finally:
            self._shared.write(self.now, False)


def _heartbeat():
    return Worker.objects.values_list("seen_at", "pk").latest("seen_at")


def _hold_the_clock(path):
    shared, before_commit = _Shared(path), Clocks.before_commit

    async def wait_while_held(clocks):
        while shared.is_holding():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await before_commit(clocks)

    timestamps.now_ms = timestamps.monotonic_ms = shared.now
    Clocks.before_commit = wait_while_held
