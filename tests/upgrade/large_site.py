"""Grows the first release's site to any size, by copying its rows in SQL."""

import json

from django.apps import apps
from django.db import connection, transaction

MIX = {
    "kW5ZRsqXjuzT": 60,  # rated, and counted
    "3CL6bFMNRAwp": 19,  # counted
    "dybQbBfCZyZp": 11,  # with STOP
    "ZZkTesSodUnh": 3,  # ended by agreement
    "GiT3q4BM4GcH": 2,  # rated, and resigned
    "qrwqFVhRzvxK": 1,  # rated, and lost before both had moved
    "hBRkEAKoF4fp": 1,  # against the computer
    "4g67nFhef6Gc": 1,  # imported, with a count
    "MNGrEwqQ5zc9": 1,  # imported, with STOP
    "cyMgGkKxCmE8": 1,  # imported for the whole site
}
"""How many of each hundred games are copies of which. The longest have the most."""
_FIRST_MEMBER = 100
_BARTEK = 2


def grow(members):
    """Adds the members and twice as many games, with ratings, chat, studies and reviews."""
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Checking each row's foreign keys would take most of the time.
            cursor.execute("SET LOCAL session_replication_role = replica")
        else:
            cursor.execute("PRAGMA cache_size = -200000")
        _plan(cursor, members)
        _add_members(cursor, members)
        _add_games(cursor)
        _add_the_rest(cursor)
        cursor.execute("DROP TABLE copies")
        cursor.execute("DROP TABLE mix")


def copies():
    """The added games, once the site is upgraded."""
    return apps.get_model("games.Game").objects.filter(pk__regex=r"^g\d{11}$")


def _plan(cursor, members):
    """Fills `copies` with a row for each new game. Its id is in no order, as real ones are."""
    originals = [game for game, share in MIX.items() for _ in range(share)]
    cursor.execute("CREATE TEMPORARY TABLE mix (place integer PRIMARY KEY, original text)")
    cursor.executemany("INSERT INTO mix VALUES (%s, %s)", list(enumerate(originals)))
    cursor.execute(f"""
        CREATE TEMPORARY TABLE copies AS
        WITH RECURSIVE numbers (n) AS (
            SELECT CAST(0 AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < {2 * members - 1}
        )
        SELECT
            n, original, 'g' || (10000000000 + n * 2654435761 % 4294967296) AS game,
            {_FIRST_MEMBER} + n * 7919 % {members} AS blue,
            {_FIRST_MEMBER} + (n * 7919 + 1 + n % 13) % {members} AS red
        FROM numbers JOIN mix ON place = n * 37 % 100
    """)
    # So that the events need no sorting.
    cursor.execute("CREATE UNIQUE INDEX copies_in_order ON copies (n)")
    if connection.vendor == "postgresql":
        cursor.execute("ANALYZE")


def _add_members(cursor, members):
    each, new_id = f"n < {members}", f"{_FIRST_MEMBER} + n"
    _copy(
        cursor,
        "accounts_user",
        f"{each} AND t.id = {_BARTEK}",
        id=new_id,
        nick="'Łucja' || n",
        nick_key="'łucja' || n",
        email="n || '@kropki.example'",
        unconfirmed_email="''",
        preferences="""CASE n % 20 WHEN 0 THEN '{"palette": "amber"}' ELSE preferences END""",
    )
    _copy(cursor, "ratings_rating", f"{each} AND user_id = {_BARTEK}", id=None, user_id=new_id)


def _add_games(cursor):
    _copy(
        cursor,
        "games_game",
        "t.id = original",
        id="game",
        importer_id="CASE WHEN importer_id IS NOT NULL THEN blue END",
        fingerprint="CASE WHEN is_imported THEN 'of ' || game ELSE '' END",
    )
    of_game = {"condition": "game_id = original", "game_id": "game"}
    # One red player in a hundred has deleted their account.
    player = "CASE WHEN colour = 'blue' THEN blue WHEN n % 101 > 0 THEN red END"
    user = f"CASE WHEN user_id IS NOT NULL THEN {player} END"
    _copy(cursor, "games_seat", **of_game, order="n, colour", id=None, user_id=user)
    # No two real ones are alike, so a backup cannot compress them.
    digest = (
        "md5(game || seq)" if connection.vendor == "postgresql" else "lower(hex(randomblob(16)))"
    )
    command = f"CASE command WHEN '' THEN '' ELSE {digest} END"
    _copy(cursor, "games_event", **of_game, order="n, seq", id=None, command=command)
    _copy(cursor, "games_importedtree", **of_game)


def _add_the_rest(cursor):
    played = "NOT EXISTS (SELECT 1 FROM games_importedtree WHERE game_id = original)"
    _copy(
        cursor,
        "games_invitation",
        f"n % 2 = 0 AND {played} AND status = 'accepted'",
        id="game",
        game_id="game",
        inviter_id="blue",
        invitee_id="red",
    )
    _copy(
        cursor,
        "chat_line",
        f"n % 3 = 0 AND {played}",
        id=None,
        author_id="blue",
        command="game || t.id",
        game_id="CASE WHEN game_id IS NOT NULL THEN game END",
    )
    imported = "SELECT tree FROM games_importedtree WHERE game_id = original"
    _copy(
        cursor,
        "studies_study",
        "n % 97 = 0",
        id="game",
        owner_id="blue",
        tree=f"COALESCE(({imported}), tree)",
    )
    losses = [[move, move, 0.5, "aa"] for move in range(1, 13)]
    cursor.execute(
        "INSERT INTO studies_review (game_id, estimates, losses)"
        f" SELECT game, '{[[1.5, 0.2]] * 19}', '{json.dumps(losses)}' FROM copies WHERE n % 47 = 0"
    )


def _copy(cursor, table, condition, order="n", **changed):
    """Copies each row `t` for each of the `copies` that it matches. None leaves a column out."""
    cursor.execute(f"SELECT * FROM {table} LIMIT 0")
    values = {name: changed.get(name, f't."{name}"') for name, *_ in cursor.description}
    values = {f'"{column}"': value for column, value in values.items() if value}
    cursor.execute(
        f"INSERT INTO {table} ({', '.join(values)}) SELECT {', '.join(values.values())}"
        f" FROM copies CROSS JOIN {table} t WHERE {condition} ORDER BY {order}"
    )
