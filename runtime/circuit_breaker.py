"""Decides when a service that keeps failing is tried again."""

FAILURES_TO_OPEN = 3
FIRST_PAUSE_SECONDS = 1


class CircuitBreaker:
    """While it is open, the service gets one probe after each pause, and the pauses double."""

    def __init__(self, max_pause_seconds: float) -> None:
        self._max_pause_seconds = max_pause_seconds
        self.close()

    @property
    def is_open(self) -> bool:
        return self._failures >= FAILURES_TO_OPEN

    def close(self) -> None:
        self._failures = 0
        self._pause_seconds = self.probe_at = 0.0

    def record_failures(self, count: int, now: float) -> None:
        self._failures += count
        if self.is_open:
            doubled = 2 * self._pause_seconds or FIRST_PAUSE_SECONDS
            self._pause_seconds = min(doubled, self._max_pause_seconds)
            self.probe_at = now + self._pause_seconds
