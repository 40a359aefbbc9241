"""Live play tells the time in whole milliseconds since 1970."""

import time
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def now() -> int:
    return time.time_ns() // 1_000_000


def as_datetime(instant: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=instant)


def of(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)
