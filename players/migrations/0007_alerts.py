import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0013_privacy"),
        ("players", "0006_indexes_for_a_large_site"),
    ]

    operations = [
        migrations.CreateModel(
            name="Alerts",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="alerts",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("of_arrivals", models.BooleanField(default=False)),
                ("of_seeks", models.BooleanField(default=False)),
                ("from_hour", models.PositiveSmallIntegerField(default=17)),
                ("until_hour", models.PositiveSmallIntegerField(default=22)),
                ("seeks_due_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("of_seeks", True)),
                        fields=["seeks_due_at"],
                        name="seek_alert_due",
                    )
                ],
            },
        ),
        migrations.AlterField(
            model_name="sanction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("mute", "Mute"),
                    ("unmute", "Unmute"),
                    ("ban", "Ban"),
                    ("unban", "Lift the ban"),
                    ("rename", "Rename"),
                    ("clear-profile", "Clear the profile"),
                    ("remove-line", "Remove the chat message"),
                    ("annul", "Annul the games"),
                    ("restore", "Restore the games"),
                ],
                max_length=16,
                verbose_name="Action",
            ),
        ),
    ]
