from argparse import ArgumentParser, ArgumentTypeError
from datetime import date, timedelta
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.utils import timezone

from accounts.models import SiteSettings
from games.history.dumps import Dump

_FIRST_MONTH = date(2000, 1, 1)


def _month(text: str) -> date:
    try:
        month = date.fromisoformat(f"{text}-01")
    except ValueError:
        raise ArgumentTypeError("write it like 2026-11") from None
    if not _FIRST_MONTH <= month <= timezone.now().date():
        raise ArgumentTypeError("it must be between 2000-01 and this month")
    return month


class Command(BaseCommand):
    help = "Writes a month's public games as one compressed SGF file, which /dumps/ then lists."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "month", nargs="?", type=_month, help="such as 2026-11, in UTC; by default the last one"
        )

    def handle(self, *args: Any, month: date | None, **options: Any) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        last_month = timezone.now().date().replace(day=1) - timedelta(days=1)
        dump = Dump(month or last_month.replace(day=1))
        try:
            games = dump.write()
        except OSError as error:
            raise CommandError(f"Cannot write {dump.path}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {dump.path}. Games: {games}.")
        if not SiteSettings.current().dump_licence:
            self.stderr.write("No licence is chosen yet. Set one under Moderation, Site settings.")
