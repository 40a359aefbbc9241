"""Imports that the release stored get what it did not read, and stay the same games."""

import json
import zlib
from datetime import UTC, datetime
from importlib import import_module

import pytest

from tests.upgrade.conftest import released_site
from tests.upgrade.release import GAMES, get, migrate

IMPORTS = {name: game for name, game in GAMES.items() if "file" in game}
IMPORTED_ON = datetime(2026, 12, 25, 17, 3, 1, tzinfo=UTC)


def stored(name):
    from games.history.trees import tree_of
    from games.models import Game

    game = Game.objects.get(pk=GAMES[name]["id"])
    return {
        "date": game.imported.recorded_date,
        "moments": {game.started_at, game.ended_at, *(seat.ended_at for seat in game.sides)},
        "names": [seat.name_key for seat in game.sides],
        "final": (game.blue_final_score, game.red_final_score),
        "ending": game.ending,
        "moves": game.moves,
        "turns": [type(step.turn).__name__ for step in tree_of(game).steps[1:]],
    }


def tree_versions():
    from games.models import Import

    return {json.loads(zlib.decompress(row.tree))["version"] for row in Import.objects.all()}


def import_again(name, *files):
    """Each file's game and whether it is new, then the stored game's record. Nothing is kept."""
    from django.db import transaction

    from games.history.imports import store_all
    from games.history.trees import tree_of
    from games.models import Game
    from kropki.sgf.digest import read_games
    from kropki.sgf.writer import write

    game = Game.objects.get(pk=GAMES[name]["id"])
    with transaction.atomic():
        outcomes = store_all(read_games("again", "".join(files)), game.imported.importer)
        found = [(outcome.game.pk, outcome.is_new) for outcome in outcomes]
        record = write(tree_of(game))
        transaction.set_rollback(True)
    return found, record


def migrate_twins():
    """Two imports whose trees differ only in the mark of a STOP, one game to a batch."""
    from unittest.mock import patch

    from django.db import connection

    from games.models import Game
    from kropki.sgf.record import read
    from kropki.tree_json import packed

    ids = [GAMES[name]["id"] for name in ("import with a year", "import with a time")]
    [record] = read("(;GM[40]SZ[9]RU[russian];B[aa];W[ee];B[ed];B[fe];B[ef];B[de])")
    with connection.cursor() as cursor:
        for game_id, comment in zip(ids, ("", "W pressed STOP"), strict=True):
            record.tree.amend(2, comment=comment)
            update = "UPDATE games_importedtree SET tree = %s WHERE game_id = %s"
            cursor.execute(update, [packed(record.tree), game_id])
    with patch.object(import_module("games.migrations.0005_complete_imports"), "GAMES_A_BATCH", 1):
        migrate()
    return [
        (game.moves, game.imported.fingerprint) for game in map(Game.objects.in_bulk(ids).get, ids)
    ]


@pytest.mark.parametrize(
    ("name", "date", "moment"),
    [
        ("import with full stops", "2010-03-09", datetime(2010, 3, 9, tzinfo=UTC)),
        ("import with the year last", "2013-04-19", datetime(2013, 4, 19, tzinfo=UTC)),
        ("import with a year", "2019", datetime(2019, 1, 1, tzinfo=UTC)),
        ("import with a time", "2016-05-07", datetime(2016, 5, 7, 23, 30, tzinfo=UTC)),
        ("import with no date", "", IMPORTED_ON),
    ],
)
def test_an_import_gets_the_date_of_its_record(upgraded, name, date, moment):
    game = upgraded.backstage(stored, name)
    [sorted_by] = game["moments"]
    assert (game["date"], sorted_by.replace(microsecond=0)) == (date, moment)


def test_an_import_gets_the_score_that_decided_it(upgraded):
    expected = {
        "import of a count": (1, 2),
        "import of a STOP": (3, 0),
        "import of the site": (1, 0),
        "import with full stops": (None, None),
        # Its komi was not stored, so nothing gives its margin.
        "import with komi": (None, None),
    }
    assert {name: upgraded.backstage(stored, name)["final"] for name in expected} == expected


def test_imported_names_become_searchable(upgraded):
    assert upgraded.backstage(stored, "import with full stops")["names"] == ["lukasz", "petr"]


def test_a_stop_becomes_one_step_and_its_ending_is_named(upgraded):
    game = upgraded.backstage(stored, "import of a STOP")
    assert (game["ending"], game["moves"]) == ("stop", 9)
    assert game["turns"] == [*["Move"] * 8, "Stop", "Move"]
    assert upgraded.backstage(stored, "import of a grounding")["ending"] == "stop"


def test_every_tree_is_of_version_2(upgraded):
    assert upgraded.backstage(tree_versions) == {2}


def test_an_import_has_the_same_record(upgraded):
    for game in IMPORTS.values():
        assert upgraded.backstage(get, f"/games/{game['id']}.sgf") == (200, game["sgf"])


def test_an_imports_file_and_its_export_are_still_recognised(upgraded):
    for name, game in IMPORTS.items():
        found, _ = upgraded.backstage(import_again, name, game["sgf"], game["file"], game["file"])
        assert found == [(game["id"], False)] * 3, name


@pytest.mark.parametrize(
    ("name", "dropped"),
    [("import with komi", ["KM[1]"]), ("import with no date", ["AN[Teacher]", "TR[ee]"])],
)
def test_importing_the_file_again_brings_what_had_been_dropped(upgraded, name, dropped):
    _, record = upgraded.backstage(import_again, name, GAMES[name]["file"])
    assert [each for each in dropped if each in record] == dropped


def test_imports_that_differ_only_in_the_mark_of_a_stop_are_both_kept(tmp_path):
    with released_site(tmp_path, "sqlite") as site:
        assert site.backstage(migrate_twins) == [(6, None), (2, None)]
