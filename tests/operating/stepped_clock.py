"""A system clock that a test can step. Run as a program, it is the server on that clock."""

import mmap
import os
import struct
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

_OFFSET_NS = struct.Struct("q")


class SteppedClock:
    def __init__(self, path):
        if not path.exists():
            path.write_bytes(_OFFSET_NS.pack(0))
        with path.open("r+b") as file:
            self._shared = mmap.mmap(file.fileno(), 0)
        self.command = sys.executable, __file__, str(path)

    @property
    def offset_ns(self):
        return _OFFSET_NS.unpack(self._shared)[0]

    def step(self, seconds):
        self._shared[:] = _OFFSET_NS.pack(self.offset_ns + seconds * 10**9)


if __name__ == "__main__":
    clock, real_time_ns = SteppedClock(Path(sys.argv.pop(1))), time.time_ns
    time.time_ns = lambda: real_time_ns() + clock.offset_ns
    time.time = lambda: time.time_ns() / 1e9
    sys.path[0] = str(Path(__file__).parents[2])
    os.environ["DJANGO_SETTINGS_MODULE"] = "kropki_site.settings"

    from django.utils import timezone

    timezone.now = lambda: datetime.fromtimestamp(time.time(), UTC)

    from kropki_site.cli import main

    main()
