"""Databases that releases made, to be opened by today's code.

`releases/` has a folder for each format version. `database.sql` is SQLite's dump of a small site of
sample members, and `answers.json` holds what that release said of the things in it. `events.jsonl`
is what version 1 stored for `tests.support.every_event`. Never change any of them. Every member's
password is `tests.support.clients.PASSWORD`.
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

_FOLDER = Path(__file__).parent / "releases"
SECRET_KEY = "the key of the stored release"


def answers_of(version):
    return json.loads((_FOLDER / f"{version}/answers.json").read_text(encoding="utf-8"))


GAMES, STUDY = answers_of(1)["games"], answers_of(1)["study"]


def restore(version=1):
    """Fills the empty database of this process as the release left it."""
    is_sqlite = connection.vendor == "sqlite"
    path = connection.settings_dict["NAME"] if is_sqlite else ":memory:"
    with closing(sqlite3.connect(path)) as released:
        released.executescript(_dump_of(version))
        if not is_sqlite:
            _copy_to_postgresql(released, version)


def migrations_of(version):
    """The last of each app that the release had."""
    with closing(sqlite3.connect(":memory:")) as released:
        released.executescript(_dump_of(version))
        applied = released.execute("SELECT app, name FROM django_migrations ORDER BY id")
        return list(dict(applied).items())


def migrate():
    call_command("migrate", verbosity=0)


def execute(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.description and cursor.fetchall()


def rolled_back(function, *args):
    with transaction.atomic():
        result = function(*args)
        transaction.set_rollback(True)
    return result


def browser(**headers):
    return Client(headers={"Host": "127.0.0.1", **headers})


def get(address, nick=None):
    """The status and text of a page, for a visitor or for a player who is logged in."""
    from accounts.models import User

    client = browser()
    if nick:
        client.force_login(User.objects.get(nick=nick))
    response = client.get(address)
    return response.status_code, response.getvalue().decode(errors="replace")


def _dump_of(version):
    return (_FOLDER / f"{version}/database.sql").read_text(encoding="utf-8")


def _copy_to_postgresql(released, version):
    executor = MigrationExecutor(connection)
    models = list(executor.migrate(migrations_of(version)).apps.get_models())
    models += [field.remote_field.through for model in models for field in model._meta.many_to_many]
    with transaction.atomic(), connection.cursor() as cursor:
        # The migrations have stored rows that the dump holds too.
        cursor.execute(f"TRUNCATE {', '.join(model._meta.db_table for model in models)}")
        for model in models:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            columns = ", ".join(f'"{field.column}"' for field in fields)
            values = ", ".join(f"%s::{field.cast_db_type(connection)}" for field in fields)
            for row in released.execute(f"SELECT {columns} FROM {table}"):
                row = [str(value) if isinstance(value, int) else value for value in row]
                cursor.execute(f"INSERT INTO {table} ({columns}) VALUES ({values})", row)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
