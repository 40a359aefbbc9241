"""PostgreSQL's backups, by its own programs. A single file is a tar of the dump and the key."""

import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from django.db import connection
from psycopg.conninfo import make_conninfo

from kropki_site import disk
from kropki_site.backups.files import (
    POSTGRESQL_FILE_NAME,
    SITE_TABLES,
    BadBackup,
    Migration,
    is_from_postgresql,
    write_private,
)
from kropki_site.environment import SECRET_KEY_FILE_NAME

_MEMBERS = POSTGRESQL_FILE_NAME, SECRET_KEY_FILE_NAME
_SCRIPT_NAME = "restore.sql"
_MIGRATION_ROW = re.compile(r"^\d+\t(\w+)\t(\w+)\t", re.MULTILINE)


class PostgreSQL:
    def work_dir(self, data_dir: Path) -> Path:
        return data_dir

    def copy_into(self, folder: Path) -> set[Migration]:
        file = self._dump(folder)
        # Reads every part of it.
        _run("pg_restore", "--file", os.devnull, file)
        return _migrations_in(file)

    def pack(self, folder: Path, secret_key: str) -> Path:
        write_private(folder / SECRET_KEY_FILE_NAME, secret_key)
        file = folder / "backup.tar"
        file.touch(mode=0o600)
        with tarfile.open(file, "w", format=tarfile.GNU_FORMAT) as archive:
            for name in _MEMBERS:
                archive.add(folder / name, name)
        return file

    def unpack(self, backup: Path, folder: Path) -> set[Migration]:
        if not is_from_postgresql(backup):
            raise BadBackup(
                "it is not of PostgreSQL. One of SQLite is restored without DATABASE_URL,"
                " and can then be moved with `kropki move_to_postgresql`"
            )
        dump = backup / POSTGRESQL_FILE_NAME if backup.is_dir() else backup
        if tarfile.is_tarfile(dump):
            _extract(dump, folder)
            dump = folder / POSTGRESQL_FILE_NAME
        # Written out whole first, since psql would commit a script that a pipe had cut short.
        options = "--no-owner", "--no-privileges", "--clean", "--if-exists"
        _run("pg_restore", *options, "--file", folder / _SCRIPT_NAME, dump)
        return _migrations_in(dump)

    def replace(self, folder: Path, replaced: Path) -> None:
        tables = connection.introspection.table_names()
        if tables and not SITE_TABLES.issubset(tables):
            raise BadBackup("the database in DATABASE_URL holds tables, and is not Kropki's")
        self._dump(replaced)
        # The script drops only the tables that it has, and a later release may have added some.
        names = ", ".join(map(connection.ops.quote_name, tables))
        drop = ["--command", f"DROP TABLE {names} CASCADE"] if tables else []
        quiet = "--no-psqlrc", "--quiet", "--set=VERBOSITY=terse"
        atomic = "--single-transaction", "--set=ON_ERROR_STOP=1"
        self._run_connected("psql", *quiet, *atomic, *drop, "--file", folder / _SCRIPT_NAME)

    def _dump(self, folder: Path) -> Path:
        file = folder / POSTGRESQL_FILE_NAME
        file.touch(mode=0o600)
        self._run_connected("pg_dump", "--format", "custom", "--file", file)
        disk.sync(file)
        return file

    def _run_connected(self, *command: str | Path) -> None:
        params = connection.get_connection_params()
        # Any local user can read a command line.
        password = {"PGPASSWORD": params.pop("password")} if "password" in params else {}
        plain = {name: value for name, value in params.items() if isinstance(value, str | int)}
        _run(*command, "--no-password", "--dbname", make_conninfo("", **plain), **password)


def _migrations_in(dump: Path) -> set[Migration]:
    rows = _run("pg_restore", "--data-only", "--table", "django_migrations", "--file", "-", dump)
    applied = set(_MIGRATION_ROW.findall(rows))
    if not any(app == "games" for app, _ in applied):
        raise BadBackup("the database is empty, or is not Kropki's")
    return applied


def _extract(file: Path, folder: Path) -> None:
    try:
        with tarfile.open(file) as archive:
            for name in _MEMBERS:
                if (member := archive.extractfile(name)) is None:
                    raise KeyError(name)
                with member, (folder / name).open("wb") as copy:
                    shutil.copyfileobj(member, copy)
    except (tarfile.TarError, KeyError):
        raise BadBackup("the file is damaged") from None


def _run(*command: str | Path, **variables: str) -> str:
    if not shutil.which(command[0]):
        raise BadBackup(f"there is no {command[0]}, so install PostgreSQL's client programs")
    run = subprocess.run(
        command,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        errors="replace",
        umask=0o077,
    )
    if run.returncode:
        raise BadBackup(" ".join(run.stderr.split()).rstrip(".") or f"{command[0]} was stopped")
    return run.stdout
