"""Gives each count the totals that the first release did not store."""

from django.apps.registry import Apps
from django.db import migrations


def add_totals(apps: Apps, schema_editor: object) -> None:
    events = apps.get_model("games", "Event").objects
    lacking = events.filter(data__has_key="count").exclude(data__count__has_key="totals")
    for event in list(lacking):
        count, lead = event.data["count"], event.data["count"]["lead"]
        blue, red = (
            count["score"][side] + count["pool_points"][side] // 2 for side in ("blue", "red")
        )
        count["totals"] = {"blue": max(blue, red + lead), "red": max(red, blue - lead)}
        event.save(update_fields=["data"])


class Migration(migrations.Migration):
    dependencies = [("games", "0022_drop_columns_of_imports")]

    operations = [migrations.RunPython(add_totals, migrations.RunPython.noop)]
