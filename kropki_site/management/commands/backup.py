from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from kropki_site.backups import actions
from kropki_site.backups.sqlite import SQLite
from runtime.arguments import Between


class Command(BaseCommand):
    help = "Copies the database as of one moment, and the secret key. The server may be running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, or with --keep a folder")
        parser.add_argument(
            "--keep",
            type=Between(1, 100_000),
            metavar="N",
            help="add a dated backup to the folder, and keep the newest N",
        )

    def handle(self, *args: Any, file: Path, keep: int | None, **options: Any) -> None:
        database = actions.site_database()
        if isinstance(database, SQLite) and not database.path.exists():
            raise CommandError(f"There is no database at {database.path}. Is KROPKI_DATA_DIR set?")
        try:
            if keep is None:
                actions.back_up_to_file(database, settings.SECRET_KEY, file)
            else:
                file = actions.back_up_to_folder(database, settings.SECRET_KEY, file, keep)
        except OSError as error:
            raise CommandError(f"Cannot write to {file}: {error.strerror}.") from None
        except actions.FAILURES as error:
            raise CommandError(f"The backup failed: {error}.") from None
        self.stdout.write(f"The backup is in {file}.")
