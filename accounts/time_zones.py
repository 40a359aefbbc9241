"""Time zones by name. A script on every page puts the browser's in a cookie."""

from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest

COOKIE_NAME = "time_zone"

zone_names = cache(available_timezones)


def zone_named(name: str) -> ZoneInfo | None:
    return ZoneInfo(name) if name in zone_names() else None


def browser_zone(request: HttpRequest) -> ZoneInfo | None:
    return zone_named(request.COOKIES.get(COOKIE_NAME, ""))
