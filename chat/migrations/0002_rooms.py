from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0001_initial"),
        ("games", "0009_events"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="line",
            name="chat_room",
        ),
        migrations.AddField(
            model_name="line",
            name="room",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(fields=["game", "room", "-id"], name="chat_room"),
        ),
    ]
