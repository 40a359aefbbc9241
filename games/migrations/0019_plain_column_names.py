from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0018_warnings_after_vacations")]

    operations = [
        migrations.RemoveIndex("game", "game_history_by_event"),
        migrations.RenameField("game", "event_id", "tournament_id"),
        migrations.RenameField("game", "event_name", "tournament_name"),
        migrations.RenameField("game", "position", "starting_position"),
        migrations.RenameField("invitation", "position", "starting_position"),
        migrations.AddIndex(
            "game",
            models.Index(
                name="game_history_by_tournament",
                fields=["tournament_id", "-ended_at", "-id"],
                condition=models.Q(round__gt=0),
            ),
        ),
    ]
