import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chat", "0006_lines_by_time"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="line",
            name="text",
            field=models.TextField(),
        ),
        migrations.CreateModel(
            name="Conversation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last_line_id", models.BigIntegerField(default=0)),
                ("unread", models.PositiveIntegerField(default=0)),
                ("has_written", models.BooleanField(default=False)),
                ("begun_at", models.DateTimeField(null=True)),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conversations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["user", "-last_line_id"], name="conversation_list"),
                    models.Index(
                        condition=models.Q(("unread__gt", 0)),
                        fields=["user", "unread"],
                        name="conversation_unread",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("user", "other"), name="one_side_a_pair")
                ],
            },
        ),
    ]
