"""A database that a release made, to be opened by today's code.

`releases/1/database.sql` is SQLite's dump of a small site that ran format version 1, and
`answers.json` holds what that release said of each game and study. `events.jsonl` is what it
stored for `tests.support.every_event`. Never change any of them. Every
member's password is `tests.support.clients.PASSWORD`.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

_FOLDER = Path(__file__).parent / "releases" / "1"
_ANSWERS = json.loads((_FOLDER / "answers.json").read_text(encoding="utf-8"))
GAMES, STUDY = _ANSWERS["games"], _ANSWERS["study"]
SECRET_KEY = "the key of the stored release"


def restore():
    """Fills the empty database of this process as the release left it."""
    dump = (_FOLDER / "database.sql").read_text(encoding="utf-8")
    is_sqlite = connection.vendor == "sqlite"
    path = connection.settings_dict["NAME"] if is_sqlite else ":memory:"
    with closing(sqlite3.connect(path)) as released:
        released.executescript(dump)
        if not is_sqlite:
            _copy_to_postgresql(released)


def migrate():
    call_command("migrate", verbosity=0)


def get(address, nick=None):
    """The status and text of a page, for a visitor or for a player who is logged in."""
    from accounts.models import User

    client = Client(headers={"Host": "127.0.0.1"})
    if nick:
        client.force_login(User.objects.get(nick=nick))
    response = client.get(address)
    return response.status_code, response.getvalue().decode(errors="replace")


def _copy_to_postgresql(released):
    applied = released.execute("SELECT app, name FROM django_migrations ORDER BY id").fetchall()
    executor = MigrationExecutor(connection)
    models = list(executor.migrate(list(dict(applied).items())).apps.get_models())
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            columns = ", ".join(f'"{field.column}"' for field in fields)
            values = ", ".join(f"%s::{field.cast_db_type(connection)}" for field in fields)
            for row in released.execute(f"SELECT {columns} FROM {table}"):
                row = [str(value) if isinstance(value, int) else value for value in row]
                cursor.execute(f"INSERT INTO {table} ({columns}) VALUES ({values})", row)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
