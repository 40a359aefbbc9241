"""The SQL that every move runs. The ORM would take longer to write it than the rules to judge."""

import json
from collections.abc import Collection
from typing import NamedTuple

from django.db import connection

from games.models import Game
from games.play.events import GameEvent


class EventRow(NamedTuple):
    game_id: str
    seq: int
    version: int
    data: GameEvent
    command: str


class GameRow(NamedTuple):
    """The columns that a move changes, and last the game's id."""

    seq: int
    moves: int
    to_move: str
    blue_score: int
    red_score: int
    deadline: int | None
    last_outage_id: int
    refunded_until: int
    id: str


_GAME_FIELDS = Game._meta.concrete_fields
_GAME_ATTRIBUTES = [field.attname for field in _GAME_FIELDS]
_GAME_COLUMNS = ", ".join(f'"{field.column}"' for field in _GAME_FIELDS)
# `raw` would look up every column's converters for each query, which takes longer than the query.
_COMPILER = Game.objects.all().query.get_compiler(connection=connection)
_CONVERTERS = _COMPILER.get_converters([field.cached_col for field in _GAME_FIELDS])
_EVENT_COLUMNS = ", ".join(EventRow._fields)
_CHANGED = GameRow._fields[:-1]

_INSERT_EVENT = f"INSERT INTO games_event ({_EVENT_COLUMNS}) VALUES (%s, %s, %s, %s, %s)"
_UPDATE_GAME = f"UPDATE games_game SET {', '.join(f'{c} = %s' for c in _CHANGED)} WHERE id = %s"
# One round trip, however large the batch. The list of ids keeps the planner on the index.
_SAVE_ON_POSTGRESQL = f"""
    INSERT INTO games_event ({_EVENT_COLUMNS})
    SELECT {_EVENT_COLUMNS} FROM jsonb_populate_recordset(NULL::games_event, %s);
    UPDATE games_game SET {", ".join(f"{column} = new.{column}" for column in _CHANGED)}
    FROM jsonb_populate_recordset(NULL::games_game, %s) AS new
    WHERE games_game.id = new.id AND games_game.id = ANY(%s)
"""


def select_for_update(game_ids: Collection[str], skip_locked: bool) -> tuple[list[Game], int]:
    """Locks games, in one order so that two workers cannot each wait for the other.

    Also returns the id of the site's latest outage, which is 0 if it has none or no game is locked.
    """
    if not game_ids:
        return [], 0
    # SQLite's transactions lock the whole database.
    can_lock = connection.features.has_select_for_update
    lock = connection.ops.for_update_sql(skip_locked=skip_locked) if can_lock else ""
    sql = f"""
        SELECT {_GAME_COLUMNS}, (SELECT COALESCE(MAX(id), 0) FROM games_outage)
        FROM games_game WHERE id IN ({", ".join(["%s"] * len(game_ids))}) ORDER BY id {lock}
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, list(game_ids))
        rows = list(_COMPILER.apply_converters(cursor.fetchall(), _CONVERTERS))
    games = [Game.from_db(connection.alias, _GAME_ATTRIBUTES, row[:-1]) for row in rows]
    return games, rows[0][-1] if rows else 0


def save(events: list[EventRow], games: list[GameRow]) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            new_events = json.dumps([event._asdict() for event in events])
            new_games = json.dumps([game._asdict() for game in games])
            cursor.execute(
                _SAVE_ON_POSTGRESQL, [new_events, new_games, [each.id for each in games]]
            )
        else:
            rows = [(*row[:3], json.dumps(row.data), row.command) for row in events]
            cursor.executemany(_INSERT_EVENT, rows)
            cursor.executemany(_UPDATE_GAME, games)
