from typing import Any

from django.db import migrations

from kropki.tree_json import packed, unpacked

STUDIES_A_BATCH = 100


def repack_trees(apps: Any, schema_editor: Any) -> None:
    studies = apps.get_model("studies", "Study").objects.only("tree").order_by("pk")
    last = ""
    while batch := list(studies.filter(pk__gt=last)[:STUDIES_A_BATCH]):
        for study in batch:
            study.tree = packed(unpacked(study.tree))
            study.save(update_fields=["tree"])
        last = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(repack_trees),
    ]
