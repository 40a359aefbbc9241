from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("chat", "0005_lines_belong_to_chats")]

    operations = [
        migrations.AddIndex("line", models.Index(name="chat_by_time", fields=["chat", "sent_at"])),
        migrations.AddIndex(
            "line", models.Index(name="chat_by_author", fields=["author", "sent_at"])
        ),
    ]
