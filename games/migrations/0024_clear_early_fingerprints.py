"""Takes away the fingerprints that `0005` gave, which no file has any more.

An import without one is recognised by its tree.
"""

import json
import zlib

from django.apps.registry import Apps
from django.db import migrations

from games.migrations.frozen.trees import version_1_fingerprint


def clear_early_fingerprints(apps: Apps, schema_editor: object) -> None:
    imports = apps.get_model("games", "Import").objects
    for game_id, fingerprint in list(imports.values_list("pk", "fingerprint")):
        row = imports.filter(pk=game_id)
        tree = json.loads(zlib.decompress(row.values_list("tree", flat=True).get()))
        if fingerprint in (game_id, version_1_fingerprint(tree)):
            row.update(fingerprint=None)


class Migration(migrations.Migration):
    dependencies = [("games", "0023_totals_of_counts")]

    operations = [migrations.RunPython(clear_early_fingerprints)]
