"""Version 2 of a stored tree only adds set-up steps and marks, so only its number changes."""

import json
import zlib
from typing import Any

from django.db import migrations


def repack_trees(apps: Any, schema_editor: Any) -> None:
    studies = apps.get_model("studies", "Study").objects
    for study_id in list(studies.values_list("pk", flat=True)):
        study = studies.only("tree").get(pk=study_id)
        tree = json.loads(zlib.decompress(study.tree)) | {"version": 2}
        study.tree = zlib.compress(json.dumps(tree).encode())
        study.save(update_fields=["tree"])


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(repack_trees),
    ]
