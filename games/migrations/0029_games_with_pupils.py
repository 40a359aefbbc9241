from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0028_queues_answers_and_live_counts"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="has_pupil",
            field=models.BooleanField(null=True),
        ),
        # Only its choices change, for which SQLite would copy the whole table.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="game",
                    name="source",
                    field=models.CharField(
                        choices=[
                            ("invitation", "Invitation"),
                            ("rematch", "Rematch"),
                            ("pairing", "Pairing"),
                            ("computer", "Computer"),
                            ("tournament", "Tournament"),
                            ("class", "Class"),
                            ("import", "Import"),
                        ],
                        default="invitation",
                        max_length=16,
                    ),
                )
            ]
        ),
    ]
