"""Makes and restores backups, which all hold the database and the secret key.

A backup is a file or a folder. Each is made under a draft name and checked, and only then renamed,
so whatever has a backup's name is whole.
"""

import errno
import fcntl
import os
import re
import shutil
import sqlite3
from pathlib import Path

import psycopg
from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader

from kropki_site import disk
from kropki_site.backups.files import (
    DRAFT_PREFIX,
    BadBackup,
    Migration,
    draft_folder,
    timestamp,
    write_private,
)
from kropki_site.backups.postgresql import PostgreSQL
from kropki_site.backups.sqlite import SQLite
from kropki_site.environment import SECRET_KEY_FILE_NAME

_DATED_NAME = re.compile(r"kropki-\d{4}-\d\d-\d\dT\d{6}\.\d{3}Z")

Database = SQLite | PostgreSQL
"""They have the same methods, which `SQLite` describes."""

FAILURES = (BadBackup, OSError, sqlite3.Error, psycopg.Error, Error)


def site_database() -> Database:
    if connection.vendor == "postgresql":
        return PostgreSQL()
    return SQLite(Path(connection.settings_dict["NAME"]))


def back_up_to_file(database: Database, secret_key: str, file: Path) -> None:
    """The file must not exist."""
    if os.path.lexists(file):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(file))
    with draft_folder(file.parent) as draft:
        database.copy_into(draft)
        packed = database.pack(draft, secret_key)
        disk.sync(packed)
        packed.rename(file)
    disk.sync(file.parent)


def back_up_to_folder(database: Database, secret_key: str, folder: Path, keep: int) -> Path:
    """Adds a dated backup, then deletes all but the newest `keep`. Returns it."""
    folder.mkdir(mode=0o700, exist_ok=True)
    with (folder / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # Left by a backup that was killed.
        for stale in folder.glob(f"{DRAFT_PREFIX}dated-*"):
            shutil.rmtree(stale)
        backup = folder / f"kropki-{timestamp()}"
        with draft_folder(folder, "dated-") as draft:
            database.copy_into(draft)
            write_private(draft / SECRET_KEY_FILE_NAME, secret_key)
            disk.sync(draft)
            draft.rename(backup)
        disk.sync(folder)
        # The new one is kept whatever its date, since the clock may have been set back.
        others = [each for each in folder.iterdir() if _is_dated(each) and each != backup]
        for old in sorted(others, reverse=True)[keep - 1 :]:
            shutil.rmtree(old)
    return backup


def restore(
    backup: Path, database: Database, data_dir: Path, fixed_key: str | None = None
) -> tuple[Path, bool]:
    """Puts a backup in place of the database, which nothing may be using, and of the key.

    `fixed_key` is one that the environment sets, which a restore cannot change.
    Returns a backup of what was there before, and whether this one had a key.
    """
    work_dir, key_file = database.work_dir(data_dir), data_dir / SECRET_KEY_FILE_NAME
    with draft_folder(work_dir) as draft, draft_folder(data_dir) as key_draft:
        check_release(database.unpack(backup, draft))
        key = _key_in(backup) or _key_in(draft)
        if key and fixed_key and key != fixed_key.strip():
            raise BadBackup(
                "KROPKI_SECRET_KEY is not its key, so every log-in would end. Take that variable"
                " out of the site's settings, and restore again"
            )
        if key:
            write_private(key_draft / SECRET_KEY_FILE_NAME, key)

        replaced = work_dir / f"replaced-{timestamp()}"
        replaced.mkdir(mode=0o700)
        if former_key := fixed_key or _key_in(data_dir):
            write_private(replaced / SECRET_KEY_FILE_NAME, former_key)
        database.replace(draft, replaced)
        if key:
            (key_draft / SECRET_KEY_FILE_NAME).replace(key_file)
        disk.sync(replaced, work_dir, data_dir)
    return replaced, bool(key)


def check_release(applied: set[Migration]) -> None:
    on_disk = MigrationLoader(None).disk_migrations
    squashed = (old for migration in on_disk.values() for old in migration.replaces)
    if unknown := applied.difference(on_disk, squashed):
        name = ".".join(min(unknown))
        raise BadBackup(f"it has the migration {name}, so install the later release that made it")


def _key_in(folder: Path) -> str | None:
    path = folder / SECRET_KEY_FILE_NAME
    return (path.read_text().strip() or None) if path.exists() else None


def _is_dated(path: Path) -> bool:
    return bool(_DATED_NAME.fullmatch(path.name)) and path.is_dir() and not path.is_symlink()
