from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from accounts.links import reset_path, site_url
from accounts.models import User


class Command(BaseCommand):
    help = "Prints a link with which a member can choose a new password. It works once, for a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("nick")

    def handle(self, *args: Any, nick: str, **options: Any) -> None:
        member = User.objects.with_nick(nick).filter(is_guest=False).first()
        if member is None:
            raise CommandError(f"No member is called {nick}.")
        self.stdout.write(site_url() + reset_path(member))
