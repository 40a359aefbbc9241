"""Backs up and restores a SQLite database.

A backup is either one database file, or a folder with that and the secret key. Each is made under
a draft name and checked, and only then renamed, so whatever has a backup's name is whole.
"""

import errno
import fcntl
import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from kropki_site import disk
from kropki_site.environment import SECRET_KEY_FILE_NAME

DATABASE_FILE_NAME = "kropki.sqlite3"
_DRAFT_PREFIX = ".kropki-draft-"
_DATED_NAME = re.compile(r"kropki-\d{4}-\d\d-\d\dT\d{6}\.\d{3}Z")
# SQLite applies these to whichever file has the database's name.
_LOG_SUFFIXES = ("-wal", "-journal")

Migration = tuple[str, str]


class BadBackup(Exception):
    """The copy is not one that a site could run on."""


def back_up_to_file(database: Path, file: Path) -> None:
    """Copies the database as it is at one moment, to a file that must not exist."""
    if os.path.lexists(file):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(file))
    with _draft_folder(file.parent) as draft:
        _snapshot(database, draft / DATABASE_FILE_NAME)
        (draft / DATABASE_FILE_NAME).rename(file)
    disk.sync(file.parent)


def back_up_to_folder(database: Path, secret_key: str, folder: Path, keep: int) -> Path:
    """Adds a dated backup with the key, then deletes all but the newest `keep`. Returns it."""
    folder.mkdir(mode=0o700, exist_ok=True)
    with _locked(folder):
        # Left by a backup that was killed.
        for stale in folder.glob(f"{_DRAFT_PREFIX}dated-*"):
            shutil.rmtree(stale)
        backup = folder / f"kropki-{_timestamp()}"
        with _draft_folder(folder, "dated-") as draft:
            _snapshot(database, draft / DATABASE_FILE_NAME)
            _write_private(draft / SECRET_KEY_FILE_NAME, secret_key)
            disk.sync(draft)
            draft.rename(backup)
        disk.sync(folder)
        # The new one is kept whatever its date, since the clock may have been set back.
        others = [each for each in folder.iterdir() if _is_dated(each) and each != backup]
        for old in sorted(others, reverse=True)[keep - 1 :]:
            shutil.rmtree(old)
    return backup


def secret_key_in(backup: Path) -> str | None:
    path = backup / SECRET_KEY_FILE_NAME
    return (path.read_text().strip() or None) if path.exists() else None


def restore(
    backup: Path, database: Path, data_dir: Path, known_migrations: Collection[Migration]
) -> Path:
    """Puts a backup in place of the database, which nothing may have open, and of the key.

    Returns a folder that holds what was replaced, and can itself be restored.
    """
    source = backup / DATABASE_FILE_NAME if backup.is_dir() else backup
    key_file = data_dir / SECRET_KEY_FILE_NAME
    with _draft_folder(database.parent) as draft, _draft_folder(data_dir) as key_draft:
        copy = draft / DATABASE_FILE_NAME
        copy.touch(mode=0o600)
        # Copied and not opened, so that a backup is never written to.
        shutil.copyfile(source, copy)
        for suffix in _LOG_SUFFIXES:
            if Path(f"{source}{suffix}").exists():
                shutil.copyfile(f"{source}{suffix}", f"{copy}{suffix}")
        _check_release(_finish_copy(copy), known_migrations)
        if key := secret_key_in(backup):
            _write_private(key_draft / SECRET_KEY_FILE_NAME, key)

        replaced = _set_aside(database, key_file)
        copy.rename(database)
        if key:
            (key_draft / SECRET_KEY_FILE_NAME).replace(key_file)
        disk.sync(replaced, database.parent, data_dir)
    return replaced


def _set_aside(database: Path, key_file: Path) -> Path:
    """Moves the files without opening them, since they may be damaged."""
    folder = database.parent / f"replaced-{_timestamp()}"
    folder.mkdir(mode=0o700)
    if key_file.exists():
        _write_private(folder / SECRET_KEY_FILE_NAME, key_file.read_text())
    for suffix in ("", *_LOG_SUFFIXES, "-shm"):
        if (path := Path(f"{database}{suffix}")).exists():
            path.rename(folder / f"{DATABASE_FILE_NAME}{suffix}")
    return folder


def _snapshot(database: Path, file: Path) -> None:
    # It holds password hashes and log-ins.
    file.touch(mode=0o600)
    with closing(sqlite3.connect(database)) as live, closing(sqlite3.connect(file)) as copy:
        live.backup(copy)
    _finish_copy(file)


def _finish_copy(file: Path) -> set[Migration]:
    """Folds any log into the file, checks it and syncs it. Returns the migrations it has had."""
    with closing(sqlite3.connect(file)) as copy:
        copy.execute("PRAGMA journal_mode=DELETE")
        [verdict] = copy.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise BadBackup(f"the database is damaged ({' '.join(verdict.split())})")
        tables = {name for [name] in copy.execute("SELECT name FROM sqlite_master")}
        if not tables >= {"django_migrations", "games_game"}:
            raise BadBackup("the database is empty, or is not Kropki's")
        applied = set(copy.execute("SELECT app, name FROM django_migrations"))
    disk.sync(file)
    return applied


def _check_release(applied: set[Migration], known: Collection[Migration]) -> None:
    if unknown := applied.difference(known):
        name = ".".join(min(unknown))
        raise BadBackup(f"it has the migration {name}, so install the later release that made it")


def _write_private(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.write_text(text)
    disk.sync(path)


def _timestamp() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}"[:-3] + "Z"


def _is_dated(path: Path) -> bool:
    return bool(_DATED_NAME.fullmatch(path.name)) and path.is_dir() and not path.is_symlink()


@contextmanager
def _draft_folder(parent: Path, kind: str = "") -> Iterator[Path]:
    """A private folder, which is deleted afterwards unless it has been renamed."""
    with tempfile.TemporaryDirectory(prefix=_DRAFT_PREFIX + kind, dir=parent) as name:
        yield Path(name)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with (folder / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
