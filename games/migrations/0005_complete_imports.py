"""Gives stored imports their dates, final scores, searchable names, STOPs and endings."""

from typing import Any

from django.db import migrations

from accounts.nicks import search_key
from kropki.sgf.digest import digest_of
from kropki.sgf.upgrading import with_stops
from kropki.tree_json import unpacked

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
    digest = digest_of(with_stops(unpacked(game.imported.tree)))
    if digest.date:
        game.recorded_date = digest.date.text
        # A date that could not be read, or lay in the future, was stored as the import's moment.
        game.started_at = game.ended_at = min(digest.date.start, game.started_at)
    game.moves, game.ending = digest.moves, digest.ending
    game.blue_final_score, game.red_final_score = digest.final_score or (None, None)
    # Two imports that differ only in a STOP's mark cannot both have the first of these.
    for fingerprint in (digest.version_1_fingerprint, digest.fingerprint):
        if not imports.filter(importer=game.importer_id, fingerprint=fingerprint).exists():
            game.fingerprint = fingerprint
            break
    game.save()
    game.imported.tree = digest.tree
    game.imported.save()
    for seat in game.seats.all():
        seat.name_key, seat.ended_at = search_key(seat.name), game.ended_at
        seat.save()


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_fill_final_scores"),
    ]

    operations = [
        migrations.RunPython(complete_imports),
    ]
