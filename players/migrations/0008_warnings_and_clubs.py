from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0007_alerts"),
    ]

    operations = [
        migrations.AlterField(
            model_name="sanction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("warn", "Warn"),
                    ("mute", "Mute"),
                    ("unmute", "Unmute"),
                    ("ban", "Ban"),
                    ("unban", "Lift the ban"),
                    ("rename", "Rename"),
                    ("clear-profile", "Clear the profile"),
                    ("remove-line", "Remove the chat message"),
                    ("annul", "Annul the games"),
                    ("restore", "Restore the games"),
                    ("take-down-club", "Take the club down"),
                    ("restore-club", "Restore the club"),
                    ("appoint", "Appoint a leader"),
                ],
                max_length=16,
                verbose_name="Action",
            ),
        ),
    ]
