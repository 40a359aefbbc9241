"""As much of a date as a record's DT gives."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

_YEAR = r"(?P<year>19\d\d|2\d\d\d)"
_TIME = r"(?:(?:,? |T)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
# The first form that fits is taken. SGF's list of days, 2019-04-13,14, gives its first day.
_DATE_PATTERNS = [
    re.compile(rf"{form}(?!\d)", re.ASCII)
    for form in (
        rf"{_YEAR}[-./](?P<month>\d\d?)[-./](?P<day>\d\d?){_TIME}",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_YEAR}[-./](?P<month>0?\d|1[0-2])",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}{_TIME}",
        # With dashes or slashes either may come first, so only a number above 12 is the day.
        rf"(?P<day>1[3-9]|[23]\d)[-/](?P<month>\d\d?)[-/]{_YEAR}{_TIME}",
        rf"(?P<month>\d\d?)[-/](?P<day>1[3-9]|[23]\d)[-/]{_YEAR}{_TIME}",
        rf"(?P<month>\d\d?)[-./]{_YEAR}",
        rf".*?(?<!\d){_YEAR}",
    )
]


class RecordedDate(NamedTuple):
    text: str
    """2019-04-13, 2019-04 or 2019."""
    start: datetime
    """The recorded time, or else the start of that day, month or year. It is taken as UTC."""


def recorded_date(written: str) -> RecordedDate | None:
    match = next(filter(None, (form.match(written) for form in _DATE_PATTERNS)), None)
    if not match:
        return None
    parts = {name: int(number) for name, number in match.groupdict("0").items()}
    year, month, day = (parts.get(name, 0) for name in ("year", "month", "day"))
    hour, minute, second = (parts.get(name, 0) for name in ("hour", "minute", "second"))
    try:
        start = datetime(year, month or 1, day or 1, hour, minute, second, tzinfo=UTC)
    except ValueError:
        return None
    precision = "%Y-%m-%d" if month and day else "%Y-%m" if month else "%Y"
    return RecordedDate(start.strftime(precision), start)
