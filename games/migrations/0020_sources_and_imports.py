import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

_SOURCES = ("invitation", "rematch", "pairing", "computer", "tournament", "import")
_OLD_INDEXES = (
    *("game_imports", "game_history", "game_history_by_rules", "game_history_by_size"),
    *("game_history_by_ending", "game_history_by_winner"),
)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0019_plain_column_names"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            "game",
            "source",
            models.CharField(
                choices=[(source, source.title()) for source in _SOURCES],
                default="invitation",
                max_length=16,
            ),
        ),
        migrations.RemoveConstraint("game", "one_copy_a_person"),
        migrations.RemoveConstraint("game", "one_copy_for_the_site"),
        # Before the next migration changes most games, which would have to keep them up to date.
        *(migrations.RemoveIndex("game", name) for name in _OLD_INDEXES),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        "games.game",
                        models.CASCADE,
                        primary_key=True,
                        related_name="imported",
                        serialize=False,
                    ),
                ),
                (
                    "importer",
                    models.ForeignKey(
                        settings.AUTH_USER_MODEL,
                        models.CASCADE,
                        db_index=False,
                        null=True,
                        related_name="imports",
                    ),
                ),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField()),
                ("recorded_date", models.CharField(blank=True, max_length=10)),
                ("fingerprint", models.CharField(max_length=64, null=True)),
                ("encoding", models.CharField(blank=True, max_length=32)),
                ("is_guess", models.BooleanField(default=False)),
                ("tree", models.BinaryField()),
                ("original", models.BinaryField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(name="import_history", fields=["importer", "-ended_at", "-game"])
                ],
                "constraints": [
                    models.UniqueConstraint(
                        name="one_copy_a_person", fields=["importer", "fingerprint"]
                    ),
                    models.UniqueConstraint(
                        name="one_copy_for_the_site",
                        fields=["fingerprint"],
                        condition=models.Q(importer=None),
                    ),
                ],
            },
        ),
    ]
