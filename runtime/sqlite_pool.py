"""Passes SQLite connections from one request's thread to the next, as Django does PostgreSQL's.

A new connection reads the schema and prepares each statement afresh, which is a quarter of a page.
"""

import sqlite3
from contextlib import suppress
from queue import Empty, Full, LifoQueue
from typing import Any
from weakref import WeakSet

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.sqlite3.base import DatabaseWrapper

_MAX_IDLE = 6

_idle: LifoQueue[sqlite3.Connection] = LifoQueue(_MAX_IDLE)


class _PooledWrapper(DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        try:
            return _idle.get_nowait()
        except Empty:
            return super().get_new_connection(conn_params)

    def create_cursor(self, name: str | None = None) -> Any:
        cursor = super().create_cursor(name)
        self._cursors.add(cursor)
        return cursor

    def _close(self) -> None:
        # A half-read cursor would show the next request the database as it was.
        for cursor in self._cursors:
            cursor.close()
        if not (self.errors_occurred or self.connection.in_transaction):
            with suppress(Full):
                _idle.put_nowait(self.connection)
                return
        self.connection.close()


def use_in_this_thread() -> None:
    """Does nothing on PostgreSQL, or in a thread that has used the database already."""
    settings = connections.settings[DEFAULT_DB_ALIAS]
    if settings["ENGINE"].endswith("sqlite3") and not connections.all(initialized_only=True):
        connections[DEFAULT_DB_ALIAS] = _PooledWrapper(settings, DEFAULT_DB_ALIAS)
