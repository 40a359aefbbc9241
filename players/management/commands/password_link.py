from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from accounts.links import reset_path
from accounts.models import User


class Command(BaseCommand):
    help = "Prints a link with which a member can choose a new password. It works once, for a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("nick")

    def handle(self, *args: Any, nick: str, **options: Any) -> None:
        member = User.objects.with_nick(nick).filter(is_guest=False).first()
        if member is None:
            raise CommandError(f"No member is called {nick}.")
        self.stdout.write(_site_url() + reset_path(member))


def _site_url() -> str:
    """The first origin, or else the address at which `serve` last ran, or else its default."""
    origins: list[str] = settings.CSRF_TRUSTED_ORIGINS
    if origins:
        return origins[0]
    with suppress(OSError):
        if last_served := settings.SITE_URL_FILE.read_text():
            return last_served
    return "http://127.0.0.1:8000"
