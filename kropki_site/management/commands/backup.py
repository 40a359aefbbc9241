import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from kropki_site import backups


class Command(BaseCommand):
    help = "Copies the SQLite database as it is at one moment. The server may be running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, or with --keep a folder")
        parser.add_argument(
            "--keep",
            type=int,
            metavar="N",
            help="add a dated backup with the secret key to the folder, and keep the newest N",
        )

    def handle(self, *args: Any, file: Path, keep: int | None, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("For PostgreSQL, use pg_dump.")
        if keep is not None and keep < 1:
            raise CommandError("--keep must be at least 1.")
        database = Path(connection.settings_dict["NAME"])
        if not database.exists():
            raise CommandError(f"There is no database at {database}. Is KROPKI_DATA_DIR set?")
        try:
            if keep is None:
                backups.back_up_to_file(database, file)
            else:
                file = backups.back_up_to_folder(database, settings.SECRET_KEY, file, keep)
        except OSError as error:
            raise CommandError(f"Cannot write to {file}: {error.strerror}.") from None
        except (sqlite3.Error, backups.BadBackup) as error:
            raise CommandError(f"The backup failed: {error}.") from None
        self.stdout.write(f"The backup is in {file}.")
