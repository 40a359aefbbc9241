"""Live play tells the time in whole milliseconds since 1970."""

import time
from datetime import UTC, datetime


def now() -> int:
    return time.time_ns() // 1_000_000


def as_datetime(instant: int) -> datetime:
    return datetime.fromtimestamp(instant / 1000, UTC)


def of(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)
