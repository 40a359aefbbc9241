from typing import Any

from django.db import migrations, models


def keep_the_colour_blind_look(apps: Any, schema_editor: Any) -> None:
    """Whoever chose inks that are easier to tell apart keeps the shapes that came with them."""
    users = apps.get_model("accounts", "User").objects
    for user in users.filter(preferences__palette__in=["amber", "contrast"]):
        user.preferences |= {"dots": "mixed", "realms": "hatched", "dot_size": "medium"}
        user.save(update_fields=["preferences"])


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
