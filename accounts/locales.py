"""Which language and time zone a person gets: a member's stored ones, or else the browser's."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone, translation

from accounts.models import User

# A script on every page sets it.
_ZONE_COOKIE = "time_zone"

zone_names = cache(available_timezones)


def zone_named(name: str) -> ZoneInfo | None:
    return ZoneInfo(name) if name in zone_names() else None


def browser_zone(request: HttpRequest) -> ZoneInfo | None:
    return zone_named(request.COOKIES.get(_ZONE_COOKIE, ""))


def stored_language(user: User | None) -> str | None:
    """None also if the site no longer speaks it."""
    return user.language if user and user.language in dict(settings.LANGUAGES) else None


def store(user: User, language: str = "", time_zone: str = "") -> None:
    """Stores those that are given. A guest has only one browser, whose cookies suffice."""
    given = {"language": language, "time_zone": time_zone}
    changes = {name: value for name, value in given.items() if value}
    if changes and not user.is_guest:
        vars(user).update(changes)
        User.objects.filter(pk=user.pk).update(**changes)


def adopt_from_browser(request: HttpRequest, user: User) -> None:
    """Stores what the browser asks for, where the member has no language or zone yet."""
    names_language = (
        settings.LANGUAGE_COOKIE_NAME in request.COOKIES
        or request.headers.get("Accept-Language", "*") != "*"
    )
    if names_language and not user.language:
        store(user, language=translation.get_language_from_request(request))
    if not user.time_zone and (zone := browser_zone(request)):
        store(user, time_zone=zone.key)


def activate(request: HttpRequest, user: User | None) -> None:
    if language := stored_language(user):
        translation.activate(language)
        request.LANGUAGE_CODE = language
    zone = zone_named(user.time_zone if user else "") or browser_zone(request)
    timezone.activate(zone or timezone.get_default_timezone())


@contextmanager
def writing_to(member: User, fallback_language: str) -> Iterator[None]:
    """Activates a member's language and zone, for a text that no request of theirs asked for."""
    with (
        translation.override(stored_language(member) or fallback_language),
        timezone.override(zone_named(member.time_zone)),
    ):
        yield
