"""The reader's time zone, which a script on every page puts in a cookie."""

from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

COOKIE_NAME = "time_zone"

_names = cache(available_timezones)


def zone_named(name: str) -> ZoneInfo | None:
    return ZoneInfo(name) if name in _names() else None


class TimeZoneMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        zone = zone_named(request.COOKIES.get(COOKIE_NAME, ""))
        timezone.activate(zone or timezone.get_default_timezone())
