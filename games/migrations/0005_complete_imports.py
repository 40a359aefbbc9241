"""Gives stored imports their dates, final scores, searchable names, STOPs and endings."""

import json
import zlib
from typing import Any

from anyascii import anyascii
from django.db import migrations

from games.migrations.frozen import trees
from games.migrations.frozen.stops import with_stops

GAMES_A_BATCH = 100


def complete_imports(apps: Any, schema_editor: Any) -> None:
    imports = apps.get_model("games", "Game").objects.filter(is_imported=True)
    whole = imports.select_related("imported").prefetch_related("seats").order_by("pk")
    last = ""
    while batch := list(whole.filter(pk__gt=last)[:GAMES_A_BATCH]):
        for game in batch:
            _complete(game, imports)
        last = batch[-1].pk


def _complete(game: Any, imports: Any) -> None:
    tree: dict[str, Any] = with_stops(json.loads(zlib.decompress(game.imported.tree))) | {
        "version": 2
    }
    if date := trees.recorded_date(tree):
        game.recorded_date, start = date
        # A date that could not be read, or lay in the future, was stored as the import's moment.
        game.started_at = game.ended_at = min(start, game.started_at)
    game.moves = sum("dot" in tree["steps"][index] for index in trees.main_line(tree))
    game.ending = trees.ending(tree)
    game.blue_final_score, game.red_final_score = trees.final_score(tree)
    fingerprint = trees.version_1_fingerprint(tree)
    # Two imports that differ only in a STOP's mark cannot both have it.
    is_taken = imports.filter(importer=game.importer_id, fingerprint=fingerprint).exists()
    game.fingerprint = game.pk if is_taken else fingerprint
    game.save()
    game.imported.tree = zlib.compress(json.dumps(tree).encode())
    game.imported.save()
    for seat in game.seats.all():
        seat.name_key = " ".join(anyascii(seat.name).lower().lstrip("*").split())
        seat.ended_at = game.ended_at
        seat.save()


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_fill_final_scores"),
    ]

    operations = [
        migrations.RunPython(complete_imports),
    ]
