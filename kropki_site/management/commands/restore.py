import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from kropki_site.backups import actions
from kropki_site.start_up import without_servers


class Command(BaseCommand):
    help = "Puts a backup in place of the database and the key, and keeps what it replaces."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", type=Path, help="a file or a dated folder made by `backup`")

    def handle(self, *args: Any, backup: Path, **options: Any) -> None:
        if os.geteuid() == 0 and settings.DATA_DIR.stat().st_uid != 0:
            raise CommandError(
                f"Run this as the owner of {settings.DATA_DIR}, who could not use root's files."
            )
        database = actions.site_database()
        fixed_key = os.environ.get("KROPKI_SECRET_KEY")
        try:
            with without_servers():
                replaced, had_key = actions.restore(backup, database, settings.DATA_DIR, fixed_key)
        except actions.FAILURES as error:
            raise CommandError(f"Cannot restore {backup}: {error}.") from None
        self.stdout.write(f"Restored {backup}. What it replaced is in {replaced}.")
        if not had_key:
            self.stderr.write("It holds no secret key. Log-ins last only if the key is the same.")
