from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from accounts.models import User


class Command(BaseCommand):
    help = "Lets a member moderate, at /admin/."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("nick")
        parser.add_argument("--undo", action="store_true", help="take the rights away")

    def handle(self, *args: Any, nick: str, undo: bool, **options: Any) -> None:
        if (
            not User.objects.with_nick(nick)
            .filter(is_guest=False, classroom=None)
            .update(is_staff=not undo)
        ):
            raise CommandError(f"No member is called {nick}. Sign up on the site first.")
        self.stdout.write(f"{nick} is {'no longer' if undo else 'now'} staff.")
