"""Tells the operator what an upgrade is doing, in whole lines, which suit a log as well."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from runtime import backfill

REPORT_SECONDS = 5.0


def say(line: str) -> None:
    sys.stderr.write(f"{line}\n")
    sys.stderr.flush()


class Progress:
    def __init__(self, steps: int, *, is_quiet: bool) -> None:
        self._steps, self._is_quiet, self._number = steps, is_quiet, 0
        self._share: float | None = None

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        """Names a step, and reports on it for as long as it lasts."""
        if self._is_quiet:
            yield
            return
        self._number, self._share = self._number + 1, None
        say(f"Step {self._number} of {self._steps}: {title}")
        # In a thread, since one statement may take all of a step's time.
        ended = Event()
        reporter = Thread(target=self._report_until, args=[ended], daemon=True)
        backfill.progressed.connect(self._note_share)
        reporter.start()
        try:
            yield
        finally:
            ended.set()
            reporter.join()
            backfill.progressed.disconnect(self._note_share)

    def _note_share(self, share: float, **signal: object) -> None:
        self._share = share

    def _report_until(self, ended: Event) -> None:
        began = time.monotonic()
        while not ended.wait(REPORT_SECONDS):
            state = "still working" if self._share is None else f"{self._share:.0%} done"
            say(f"  {state} after {time.monotonic() - began:.0f} s")
