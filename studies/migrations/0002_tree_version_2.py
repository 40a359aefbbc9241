"""Version 2 of a stored tree only adds set-up steps and marks, so only its number changes."""

import json
import zlib
from typing import Any

from django.db import migrations

from runtime import backfill


def repack_trees(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("studies", "Study")
    for studies in backfill.batches(model.objects.only("tree"), 100):
        for study in studies:
            tree = json.loads(zlib.decompress(study.tree)) | {"version": 2}
            study.tree = zlib.compress(json.dumps(tree).encode())
        backfill.save(model, studies, ["tree"])


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(repack_trees),
    ]
