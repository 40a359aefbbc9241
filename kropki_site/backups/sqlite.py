"""SQLite's backups. One that is a single file is a database, with the key in a table of its own."""

import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from kropki_site import disk
from kropki_site.backups.files import (
    SITE_TABLES,
    SQLITE_FILE_NAME,
    BadBackup,
    Migration,
    is_from_postgresql,
    write_private,
)
from kropki_site.environment import SECRET_KEY_FILE_NAME

# SQLite applies these to whichever file has the database's name.
_LOG_SUFFIXES = ("-wal", "-journal")
_KEY_TABLE = "backup_secret_key"


@dataclass(frozen=True)
class SQLite:
    path: Path

    def work_dir(self, data_dir: Path) -> Path:
        """Where a restore keeps its files, which can be renamed only within one file system."""
        return self.path.parent

    def copy_into(self, folder: Path) -> set[Migration]:
        """Writes a checked copy as of one moment, and returns the migrations that it has had."""
        file = folder / SQLITE_FILE_NAME
        file.touch(mode=0o600)
        with closing(sqlite3.connect(self.path)) as live, closing(sqlite3.connect(file)) as copy:
            live.backup(copy)
        return _finish_copy(file)

    def pack(self, folder: Path, secret_key: str) -> Path:
        """Makes one file, in that folder, of its copy and the key."""
        file = folder / SQLITE_FILE_NAME
        with closing(sqlite3.connect(file)) as copy, copy:
            copy.execute(f"DROP TABLE IF EXISTS {_KEY_TABLE}")
            copy.execute(f"CREATE TABLE {_KEY_TABLE} AS SELECT ? AS value", [secret_key])
        return file

    def unpack(self, backup: Path, folder: Path) -> set[Migration]:
        """Checks a backup, and readies it in the folder, with any key that was packed in it."""
        if is_from_postgresql(backup):
            raise BadBackup("it is of PostgreSQL, so set DATABASE_URL to a database for it")
        source = backup / SQLITE_FILE_NAME if backup.is_dir() else backup
        file = folder / SQLITE_FILE_NAME
        file.touch(mode=0o600)
        # Copied and not opened, so that a backup is never written to.
        shutil.copyfile(source, file)
        for suffix in _LOG_SUFFIXES:
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{source}{suffix}", f"{file}{suffix}")
        applied = _finish_copy(file)
        with closing(sqlite3.connect(file)) as copy:
            if _KEY_TABLE in _tables_of(copy):
                [key] = copy.execute(f"SELECT value FROM {_KEY_TABLE}").fetchone()
                write_private(folder / SECRET_KEY_FILE_NAME, key)
                copy.executescript(f"PRAGMA secure_delete=ON; DROP TABLE {_KEY_TABLE}")
        return applied

    def replace(self, folder: Path, replaced: Path) -> None:
        """Takes what was unpacked, and leaves its own former content in `replaced`."""
        # Moved without being opened, since they may be damaged.
        for suffix in ("", *_LOG_SUFFIXES, "-shm"):
            with suppress(FileNotFoundError):
                kept = replaced / f"{SQLITE_FILE_NAME}{suffix}"
                Path(f"{self.path}{suffix}").rename(kept).chmod(0o600)
        (folder / SQLITE_FILE_NAME).rename(self.path)


def _finish_copy(file: Path) -> set[Migration]:
    """Folds any log into the file, checks it and syncs it. Returns the migrations it has had."""
    with closing(sqlite3.connect(file)) as copy:
        copy.execute("PRAGMA journal_mode=DELETE")
        [verdict] = copy.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise BadBackup(f"the database is damaged ({' '.join(verdict.split())})")
        if not _tables_of(copy) >= SITE_TABLES:
            raise BadBackup("the database is empty, or is not Kropki's")
        applied = set(copy.execute("SELECT app, name FROM django_migrations"))
    disk.sync(file)
    return applied


def _tables_of(database: sqlite3.Connection) -> set[str]:
    return {name for [name] in database.execute("SELECT name FROM sqlite_master")}
