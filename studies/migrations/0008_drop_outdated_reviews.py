"""Deletes the reviews of an earlier computer. Each is made again when someone asks for it."""

from typing import Any

from django.db import migrations


def drop_outdated_reviews(apps: Any, schema_editor: Any) -> None:
    apps.get_model("studies", "Review").objects.filter(is_outdated=True).delete()


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0007_pin_main_lines"),
    ]

    operations = [
        migrations.RunPython(drop_outdated_reviews, migrations.RunPython.noop),
    ]
