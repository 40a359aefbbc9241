from typing import Any

from django.db import migrations, models


def forget_visitors(apps: Any, schema_editor: object) -> None:
    """They had other fields. The heartbeats stay, since the upgrade's outage begins at the last."""
    apps.get_model("realtime", "Worker").objects.update(visitors=None)


class Migration(migrations.Migration):
    """Takes the model over from `games`, with its table."""

    initial = True

    dependencies = [("games", "0019_plain_column_names")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Worker",
                    fields=[
                        ("id", models.CharField(max_length=12, primary_key=True, serialize=False)),
                        ("name", models.CharField(default="", max_length=12)),
                        ("seen_at", models.BigIntegerField()),
                        ("queue_ms", models.BigIntegerField(default=0)),
                        ("set_up", models.CharField(blank=True, max_length=16)),
                        ("visitors", models.JSONField(null=True)),
                    ],
                    options={"db_table": "games_worker"},
                )
            ]
        ),
        migrations.RunPython(forget_visitors, migrations.RunPython.noop),
    ]
