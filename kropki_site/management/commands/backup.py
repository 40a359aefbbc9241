import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection


class Command(BaseCommand):
    help = "Copies the SQLite database as it is at one moment. The server may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("For PostgreSQL, use pg_dump.")
        source = Path(connection.settings_dict["NAME"])
        if not source.exists():
            raise CommandError(f"There is no database at {source}. Is KROPKI_DATA_DIR set?")
        try:
            # It holds password hashes and log-ins.
            file.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise CommandError(f"Cannot create {file}: {error.strerror}.") from None
        try:
            with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(file)) as copy:
                live.backup(copy)
        except sqlite3.Error as error:
            file.unlink()
            raise CommandError(f"The backup failed: {error}.") from None
        self.stdout.write(f"The backup is in {file}.")
