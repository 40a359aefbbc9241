"""Says where each game came from, and gathers what belongs to an import into one row."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef

from runtime import backfill

_GATHER_IMPORTS = """
    INSERT INTO games_import (
        game_id, importer_id, imported_at, ended_at, recorded_date, fingerprint,
        encoding, is_guess, tree, original
    )
    SELECT
        game.id, importer_id, imported_at, ended_at, recorded_date, fingerprint,
        COALESCE(kept.encoding, ''), COALESCE(kept.is_guess, FALSE), tree, kept.data
    FROM games_importedtree imported
    JOIN games_game game ON game.id = imported.game_id
    LEFT JOIN games_originalrecord kept ON kept.game_id = game.id
"""


@backfill.rewriting("games_game")
def fill_sources(apps: Any, schema_editor: object) -> None:
    games = apps.get_model("games", "Game").objects
    games.filter(is_imported=True).update(source="import")
    games.exclude(tournament_id="").update(source="tournament")
    games.exclude(computer="").update(source="computer")
    games.filter(invitation__rematch_of__isnull=False).update(source="rematch")
    # An accepted invitation is kept until one of its players deletes their account. So with a
    # player gone, nothing tells the queue from an invitation.
    empty_seats = apps.get_model("games", "Seat").objects.filter(game=OuterRef("pk"), user=None)
    unexplained = games.filter(~Exists(empty_seats), source="invitation", invitation=None)
    unexplained.filter(is_private=False, days=0, starting_position=None).update(source="pairing")


def make_own_imports_private(apps: Any, schema_editor: object) -> None:
    apps.get_model("games", "Game").objects.exclude(importer=None).update(is_private=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0020_sources_and_imports")]

    operations = [
        migrations.RunPython(fill_sources),
        migrations.RunPython(make_own_imports_private),
        migrations.RunSQL(_GATHER_IMPORTS),
    ]
