from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0007_starting_position")]

    operations = [
        migrations.AlterField(
            "tournament",
            "pace",
            models.CharField(
                choices=[
                    ("live", "Live"),
                    ("appointment", "By appointment"),
                    ("correspondence", "Correspondence"),
                ],
                default="live",
                max_length=14,
            ),
        ),
        migrations.AlterField(
            "tournament",
            "state",
            models.CharField(
                choices=[
                    ("open", "Open for entries"),
                    ("running", "In progress"),
                    ("finished", "Finished"),
                    ("cancelled", "Cancelled"),
                ],
                db_index=True,
                default="open",
                max_length=9,
            ),
        ),
    ]
