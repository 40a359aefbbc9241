from typing import Any

from django.db import migrations, models

from runtime import backfill


def keep_the_colour_blind_look(apps: Any, schema_editor: Any) -> None:
    """Whoever chose inks that are easier to tell apart keeps the shapes that came with them."""
    model = apps.get_model("accounts", "User")
    chosen = model.objects.filter(preferences__palette__in=["amber", "contrast"])
    for users in backfill.batches(chosen.only("preferences"), 1000):
        for user in users:
            user.preferences |= {"dots": "mixed", "realms": "hatched", "dot_size": "medium"}
        backfill.save(model, users, ["preferences"])


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_confirmation_delivery"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="language",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="user",
            name="time_zone",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.RunPython(keep_the_colour_blind_look, migrations.RunPython.noop),
    ]
