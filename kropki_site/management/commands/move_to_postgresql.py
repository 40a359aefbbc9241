from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from kropki_site import start_up
from kropki_site.backups import actions, moving
from kropki_site.backups.files import SQLITE_FILE_NAME, BadBackup


class Command(BaseCommand):
    help = "Copies the site from SQLite into the unused PostgreSQL database in DATABASE_URL."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            type=Path,
            default=settings.DATA_DIR / SQLITE_FILE_NAME,
            help="the SQLite database, if it is not the one in the data folder",
        )

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise CommandError("First set DATABASE_URL to the PostgreSQL database.")
        if not file.is_file():
            raise CommandError(f"There is no database at {file}. Is KROPKI_DATA_DIR set?")
        try:
            with start_up.without_servers(file), start_up.without_servers():
                if moving.holds_a_site():
                    raise BadBackup("the database in DATABASE_URL already has players or games")
                start_up.prepare_database()
                count = moving.copy_from(file)
        except actions.FAILURES as error:
            # Further lines would quote a row.
            reason = str(error).partition("\n")[0]
            raise CommandError(f"Cannot move {file}: {reason}.") from None
        self.stdout.write(
            f"Copied {count} rows. {file} is unchanged: delete it once the site runs well."
        )
