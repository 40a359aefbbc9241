"""Takes away the fingerprints that `0005` gave, which no file has any more.

An import without one is recognised by its tree.
"""

import json
import zlib
from typing import Any

from django.apps.registry import Apps
from django.db import migrations

from games.migrations.frozen.trees import version_1_fingerprint
from runtime import backfill


def clear_early_fingerprints(apps: Apps, schema_editor: object) -> None:
    imports = apps.get_model("games", "Import").objects
    for batch in backfill.batches(imports.only("fingerprint", "tree"), 100):
        imports.filter(pk__in=[each.pk for each in batch if _is_early(each)]).update(
            fingerprint=None
        )


def _is_early(imported: Any) -> bool:
    tree = json.loads(zlib.decompress(imported.tree))
    return imported.fingerprint in (imported.pk, version_1_fingerprint(tree))


class Migration(migrations.Migration):
    dependencies = [("games", "0023_totals_of_counts")]

    operations = [migrations.RunPython(clear_early_fingerprints)]
