from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def name_queues(apps: Any, schema_editor: Any) -> None:
    seeks = apps.get_model("games", "Seek").objects
    for pk, setting, rating in list(seeks.values_list("pk", "setting", "rating")):
        seeks.filter(pk=pk).update(ratings={setting: rating})


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0027_totals_and_indexes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="BusyHour",
            fields=[
                ("hour", models.DateTimeField(primary_key=True, serialize=False)),
                ("games", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="OtherNick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="has_live_count",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="invitation",
            name="answer_to",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="answers",
                to="games.invitation",
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="has_live_count",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="seek",
            name="ratings",
            field=models.JSONField(default=dict),
        ),
        migrations.AddIndex(
            model_name="invitation",
            index=models.Index(
                condition=models.Q(("answer_to__isnull", False)),
                fields=["answer_to"],
                name="invitation_answer",
            ),
        ),
        migrations.AddField(
            model_name="othernick",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="other_nicks",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunPython(name_queues),
        migrations.RemoveField(model_name="seek", name="rating"),
        migrations.RemoveField(model_name="seek", name="setting"),
    ]
