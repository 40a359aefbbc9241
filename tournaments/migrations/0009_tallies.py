import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """No tally is filled in, since one that is missing is counted from the entry's pairings."""

    dependencies = [("tournaments", "0008_labels")]

    operations = [
        migrations.CreateModel(
            "StoredTally",
            [
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tournaments.entry",
                    ),
                ),
                ("totals", models.JSONField(default=dict)),
                ("free_since", models.DateTimeField(db_index=True, null=True)),
            ],
        ),
        migrations.AddIndex(
            "tournament", models.Index(fields=["starts_at"], name="tournament_by_start")
        ),
        migrations.AddIndex(
            "tournament", models.Index(fields=["state", "-ended_at"], name="tournament_by_end")
        ),
        migrations.AddIndex(
            "tournament", models.Index(fields=["-created_at"], name="tournament_newest")
        ),
    ]
