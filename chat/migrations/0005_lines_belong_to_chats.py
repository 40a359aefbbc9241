import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("chat", "0004_fill_chats")]

    operations = [
        migrations.RemoveIndex(model_name="line", name="chat_room"),
        migrations.RemoveField(model_name="line", name="game"),
        migrations.RemoveField(model_name="line", name="room"),
        migrations.RemoveField(model_name="line", name="changed_at"),
        migrations.AlterField(
            model_name="line",
            name="chat",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="lines",
                to="chat.chat",
            ),
        ),
        migrations.AddIndex(
            model_name="line", index=models.Index(fields=["chat", "-id"], name="chat_lines")
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(
                condition=models.Q(("is_removed", True)),
                fields=["chat", "-id"],
                name="chat_removed",
            ),
        ),
    ]
