"""Adds only the table. The leader fills it while the site runs."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.migrations.exceptions import IrreversibleError


def refuse_to_drop_events(apps: Apps, schema_editor: object) -> None:
    if apps.get_model("games", "PackedEvents").objects.exists():
        raise IrreversibleError("Packed games would lose their moves. Restore a backup instead.")


class Migration(migrations.Migration):
    dependencies = [("games", "0025_move_worker")]

    operations = [
        migrations.CreateModel(
            name="PackedEvents",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=models.CASCADE,
                        primary_key=True,
                        related_name="packed",
                        serialize=False,
                        to="games.game",
                    ),
                ),
                ("version", models.PositiveSmallIntegerField(default=1)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.RunPython(migrations.RunPython.noop, refuse_to_drop_events),
    ]
