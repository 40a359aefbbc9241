"""Decides when a service that keeps failing is tried again."""

from collections.abc import Hashable, Iterable

FAILURES_TO_OPEN = 3
"""For this many different parties, with no success in between."""
FIRST_PAUSE_SECONDS = 1


class CircuitBreaker:
    """While it is open, the service gets one probe after each pause, and the pauses double."""

    def __init__(self, max_pause_seconds: float) -> None:
        self._max_pause_seconds = max_pause_seconds
        self.close()

    @property
    def is_open(self) -> bool:
        return len(self._affected) >= FAILURES_TO_OPEN

    def close(self) -> None:
        self._affected: set[Hashable] = set()
        self._pause_seconds = self.probe_at = 0.0

    def record_failures(self, affected: Iterable[Hashable], now: float) -> None:
        if not self.is_open:
            self._affected.update(affected)
        if self.is_open:
            doubled = 2 * self._pause_seconds or FIRST_PAUSE_SECONDS
            self._pause_seconds = min(doubled, self._max_pause_seconds)
            self.probe_at = now + self._pause_seconds
