"""Gives stored imports their dates, final scores, searchable names, STOPs and endings."""

import json
import zlib
from typing import Any

from anyascii import anyascii
from django.db import migrations

from games.migrations.frozen import trees
from games.migrations.frozen.stops import with_stops
from runtime import backfill

GAMES_A_BATCH = 100
_FILLED = (
    *("recorded_date", "started_at", "ended_at", "moves", "ending", "fingerprint"),
    *("blue_final_score", "red_final_score"),
)


def complete_imports(apps: Any, schema_editor: Any) -> None:
    Game = apps.get_model("games", "Game")
    ImportedTree = apps.get_model("games", "ImportedTree")
    Seat = apps.get_model("games", "Seat")
    stored = ImportedTree.objects.select_related("game")
    for imports in backfill.batches(stored, GAMES_A_BATCH):
        games = {imported.pk: imported.game for imported in imports}
        for imported in imports:
            _complete(imported.game, imported)
        _keep_fingerprints_unique(Game, list(games.values()))
        seats = list(Seat.objects.filter(game__in=games.keys()).only("game", "name"))
        for seat in seats:
            seat.name_key = " ".join(anyascii(seat.name).lower().lstrip("*").split())
            seat.ended_at = games[seat.game_id].ended_at
        backfill.save(Game, games.values(), _FILLED)
        backfill.save(ImportedTree, imports, ["tree"])
        backfill.save(Seat, seats, ["name_key", "ended_at"])


def _complete(game: Any, imported: Any) -> None:
    tree: dict[str, Any] = with_stops(json.loads(zlib.decompress(imported.tree))) | {"version": 2}
    if date := trees.recorded_date(tree):
        game.recorded_date, start = date
        # A date that could not be read, or lay in the future, was stored as the import's moment.
        game.started_at = game.ended_at = min(start, game.started_at)
    game.moves = sum("dot" in tree["steps"][index] for index in trees.main_line(tree))
    game.ending = trees.ending(tree)
    game.blue_final_score, game.red_final_score = trees.final_score(tree)
    game.fingerprint = trees.version_1_fingerprint(tree)
    imported.tree = zlib.compress(json.dumps(tree).encode())


def _keep_fingerprints_unique(model: Any, games: list[Any]) -> None:
    """Two imports that differ only in a STOP's mark cannot both have it."""
    alike = model.objects.filter(
        is_imported=True, fingerprint__in=[game.fingerprint for game in games]
    ).values_list("importer", "fingerprint")
    importers = [game.importer_id for game in games]
    taken = {*alike.filter(importer__in=importers), *alike.filter(importer=None)}
    for game in games:
        if (game.importer_id, game.fingerprint) in taken:
            game.fingerprint = game.pk
        taken.add((game.importer_id, game.fingerprint))


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_fill_final_scores"),
    ]

    operations = [
        migrations.RunPython(complete_imports),
    ]
