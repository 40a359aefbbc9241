"""What one request's connection is like when the next request gets it."""

from contextlib import closing
from queue import LifoQueue

import pytest
from django.db import connections

from runtime import sqlite_pool


@pytest.fixture
def connect(tmp_path, monkeypatch, django_db_blocker):
    monkeypatch.setattr(sqlite_pool, "_idle", LifoQueue(1))
    given = {"ENGINE": "django.db.backends.sqlite3", "NAME": tmp_path / "file"}
    settings = connections.configure_settings({"default": given})["default"]

    def connect():
        return closing(sqlite_pool._PooledWrapper(settings, "pooled"))

    with django_db_blocker.unblock():
        with connect() as first:
            first.cursor().execute("PRAGMA journal_mode=WAL").fetchall()
            first.cursor().execute("CREATE TABLE dots AS VALUES (1), (2), (3)")
        yield connect


def count(connection):
    return connection.cursor().execute("SELECT COUNT(*) FROM dots").fetchone()[0]


def test_a_connection_is_passed_on_and_sees_what_others_have_written(connect):
    with connect() as writer:
        writer.connect()
        with connect() as first:
            half_read = first.cursor()
            half_read.execute("SELECT * FROM dots").fetchone()
            used = first.connection
        writer.cursor().execute("INSERT INTO dots VALUES (4)")
        with connect() as second:
            assert (count(second), second.connection) == (4, used)


def test_an_open_transaction_is_not_passed_on(connect):
    with connect() as first:
        first.cursor().execute("BEGIN")
        first.cursor().execute("DELETE FROM dots")
    with connect() as second:
        assert count(second) == 3
