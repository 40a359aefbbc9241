"""Timestamps in whole milliseconds since 1970, which is how live play tells the time."""

import time
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def monotonic_ms() -> int:
    """For durations, which a step of the system's clock must not change."""
    return time.monotonic_ns() // 1_000_000


def to_datetime(timestamp_ms: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=timestamp_ms)


def from_datetime(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)
