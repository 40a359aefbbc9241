import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_final_scores_and_recorded_dates"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="departed",
            field=models.CharField(blank=True, max_length=4),
        ),
        migrations.AddField(
            model_name="game",
            name="departure",
            field=models.CharField(
                blank=True,
                choices=[
                    ("banned", "Banned"),
                    ("logged-out", "Logged Out"),
                    ("account-deleted", "Account Deleted"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="importedtree",
            name="imported_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="invitation",
            name="cause",
            field=models.CharField(
                blank=True,
                choices=[
                    ("game-began", "Game Began"),
                    ("inviter-left", "Inviter Left"),
                    ("invitee-left", "Invitee Left"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="is_dismissed",
            field=models.BooleanField(default=False),
        ),
    ]
