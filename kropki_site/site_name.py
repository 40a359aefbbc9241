"""The name that the operator has given the site, kept in memory since every page shows it."""

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.template import Context, Library

from accounts.models import SiteSettings
from runtime import database

register = Library()

_known: str | None = None
_last_read = str(SiteSettings())


def context(request: HttpRequest) -> dict[str, object]:
    # Not `site_name`, which Django's log-in views set to the host.
    return {"name_of_site": current}


def current() -> str:
    return _known or _read()


@register.simple_tag(takes_context=True)
def name_of_site(context: Context) -> str:
    """Error pages have no context processors, and must not ask the database."""
    return current() if "name_of_site" in context else _last_read


async def refresh() -> None:
    """Takes up a change that another worker has saved."""
    global _known
    _known = await database.run_in_own_thread(_read)


@receiver(post_save, sender=SiteSettings)
def _forget(instance: SiteSettings, **signal: object) -> None:
    global _known, _last_read
    _known, _last_read = None, str(instance)


def _read() -> str:
    global _last_read
    _last_read = str(SiteSettings.current())
    return _last_read
