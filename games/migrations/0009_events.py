from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0008_correspondence"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="event_id",
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AddField(
            model_name="game",
            name="event_name",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="game",
            name="round",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("round__gt", 0)),
                fields=["event_id", "-ended_at", "-id"],
                name="game_history_by_event",
            ),
        ),
    ]
