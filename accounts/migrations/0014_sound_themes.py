"""Turns a tone for each sound into one theme: the tone that the most sounds had."""

from collections import Counter
from typing import Any

from django.db import migrations


def choose_themes(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects
    with_sounds = users.filter(preferences__has_key="sound").values_list("pk", flat=True)
    for pk in list(with_sounds):
        stored = users.values_list("preferences", flat=True).get(pk=pk)
        kept = {name: value for name, value in stored.items() if not name.endswith("_sound")}
        tones = Counter(stored[name] for name in sorted(stored.keys() - kept.keys()))
        is_silent = stored["sound"] == "off" or set(tones) == {"off"}
        del tones["off"]
        theme = "off" if is_silent else max(tones, key=tones.__getitem__, default="soft")
        users.filter(pk=pk).update(preferences=kept | {"sound": theme})


class Migration(migrations.Migration):
    dependencies = [("accounts", "0013_privacy")]

    operations = [migrations.RunPython(choose_themes)]
