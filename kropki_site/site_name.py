"""The name that the operator has given the site, kept in memory since every page shows it."""

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.models import SiteSettings
from runtime import database

_known: str | None = None


def context(request: HttpRequest) -> dict[str, object]:
    # Not `site_name`, which Django's log-in views set to the host.
    return {"name_of_site": lambda: _known or _read()}


async def refresh() -> None:
    """Takes up a change that another worker has saved."""
    global _known
    _known = await database.run_in_own_thread(_read)


@receiver(post_save, sender=SiteSettings)
def _forget(**signal: object) -> None:
    global _known
    _known = None


def _read() -> str:
    return str(SiteSettings.current())
