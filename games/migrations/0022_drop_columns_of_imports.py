from django.db import migrations, models

_DROPPED = ("is_listed", "is_imported", "importer", "fingerprint", "recorded_date")
_HISTORY_INDEXES = {
    "game_history": [],
    "game_history_by_rules": ["variant"],
    "game_history_by_size": ["width", "height"],
    "game_history_by_ending": ["ending"],
    "game_history_by_winner": ["winner"],
}
_IN_HISTORY = models.Q(is_private=False, ended_at__isnull=False)


class Migration(migrations.Migration):
    dependencies = [("games", "0021_fill_sources_and_imports")]

    operations = [
        migrations.DeleteModel("ImportedTree"),
        migrations.DeleteModel("OriginalRecord"),
        *(migrations.RemoveField("game", name) for name in _DROPPED),
        *(
            migrations.AddIndex(
                "game",
                models.Index(
                    name=name, fields=[*leading, "-ended_at", "-id"], condition=_IN_HISTORY
                ),
            )
            for name, leading in _HISTORY_INDEXES.items()
        ),
    ]
