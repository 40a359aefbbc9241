import os
import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from kropki_site import backups
from kropki_site.start_up import database_lock


class Command(BaseCommand):
    help = "Puts a backup in place of the SQLite database, and keeps what it replaces."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", type=Path, help="a file or a dated folder made by `backup`")

    def handle(self, *args: Any, backup: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("For PostgreSQL, use pg_restore.")
        database = Path(connection.settings_dict["NAME"])
        if os.geteuid() == 0 and settings.DATA_DIR.stat().st_uid != 0:
            raise CommandError(
                f"Run this as the owner of {settings.DATA_DIR}, who could not use root's files."
            )
        with database_lock("serving", is_shared=False, waits=False) as is_held:
            if not is_held:
                raise CommandError("A server is using this database. Stop it first.")
            try:
                key = backups.secret_key_in(backup)
                replaced = backups.restore(backup, database, settings.DATA_DIR, _known_migrations())
            except (OSError, sqlite3.Error, backups.BadBackup) as error:
                raise CommandError(f"Cannot restore {backup}: {error}.") from None
        self.stdout.write(f"Restored {backup}. What it replaced is in {replaced}.")
        if key is None:
            self.stderr.write("It holds no secret key. Log-ins last only if the key is the same.")
        elif key != (os.environ.get("KROPKI_SECRET_KEY") or key):
            self.stderr.write(
                "KROPKI_SECRET_KEY is not the backup's key. Unset it to keep log-ins."
            )


def _known_migrations() -> set[backups.Migration]:
    on_disk = MigrationLoader(None).disk_migrations
    return {*on_disk, *(old for migration in on_disk.values() for old in migration.replaces)}
