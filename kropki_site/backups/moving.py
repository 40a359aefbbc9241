"""Copies a site from SQLite into PostgreSQL, row by row, in one transaction and with no dump."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from django.apps import apps
from django.conf import settings
from django.db import connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.db.utils import ConnectionHandler

from accounts.models import User
from games.models import Game
from kropki_site.backups.actions import check_release
from kropki_site.backups.files import SQLITE_FILE_NAME, BadBackup, draft_folder
from kropki_site.backups.sqlite import SQLite

_SOURCE = "source"
_ROWS_AT_ONCE = 200


def holds_a_site() -> bool:
    """Whether anybody has used the PostgreSQL database. Merely starting a server does not count."""
    tables = connection.introspection.table_names()
    return any(model._meta.db_table in tables and model.objects.exists() for model in (User, Game))


def copy_from(file: Path) -> int:
    """Replaces all that the migrated PostgreSQL database holds, and returns the number of rows."""
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    ]
    tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
    # Foreign keys are checked at the commit, so the order of the tables does not matter.
    with _migrated_copy(file), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"TRUNCATE {tables}")
        count = sum(map(_copy_rows, models))
        _copy_sequences(models)
        cursor.execute(f"ANALYZE {tables}")
    return count


@contextmanager
def _migrated_copy(file: Path) -> Iterator[None]:
    """Opens a private copy as `_SOURCE`. The file is not changed, even if a release behind."""
    with draft_folder(settings.DATA_DIR) as draft:
        applied, copy = SQLite(file).copy_into(draft), draft / SQLITE_FILE_NAME
        check_release(applied)
        if not applied.issuperset(MigrationLoader(None).graph.leaf_nodes()):
            _migrate(copy)
        config = {"ENGINE": "django.db.backends.sqlite3", "NAME": copy}
        connections[_SOURCE] = ConnectionHandler({"default": {}, _SOURCE: config})[_SOURCE]
        try:
            yield
        finally:
            connections[_SOURCE].close()
            del connections[_SOURCE]


def _migrate(file: Path) -> None:
    # In another process, since migrations change rows in the default database.
    variables = {
        "DATABASE_URL": f"sqlite:///{quote(str(file))}",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    command = [sys.executable, "-m", "django", "migrate", "--verbosity", "0"]
    if subprocess.run(command, env=os.environ | variables).returncode:
        raise BadBackup("it could not be brought up to this release")


def _copy_rows(model: type[Model]) -> int:
    fields, name = model._meta.local_concrete_fields, connection.ops.quote_name
    rows = (
        model._base_manager.using(_SOURCE)
        .order_by()
        .values_list(*(each.attname for each in fields))
    )
    columns = ", ".join(name(str(each.column)) for each in fields)
    target, count = connections["default"], 0
    with (
        target.cursor() as cursor,
        target.wrap_database_errors,
        cursor.copy(f"COPY {name(model._meta.db_table)} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows.iterator(_ROWS_AT_ONCE):
            pairs = zip(fields, row, strict=True)
            copy.write_row([field.get_db_prep_save(value, target) for field, value in pairs])
            count += 1
    return count


def _copy_sequences(models: list[type[Model]]) -> None:
    """From SQLite's own counters, so that no id of a deleted row is given out again."""
    with connections[_SOURCE].cursor() as source:
        source.execute("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")
        last_ids = dict(source.fetchall())
    with connection.cursor() as cursor:
        for table, key in ((model._meta.db_table, model._meta.pk) for model in models):
            if table in last_ids:
                query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
                cursor.execute(query, [table, key.column, last_ids[table]])
