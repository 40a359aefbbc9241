import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import runtime.ids


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0028_queues_answers_and_live_counts"),
        ("studies", "0009_remove_review_is_outdated"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Chapter",
            fields=[
                ("creation_key", models.UUIDField(editable=False, null=True, unique=True)),
                (
                    "id",
                    models.CharField(
                        default=runtime.ids.new_id, max_length=12, primary_key=True, serialize=False
                    ),
                ),
                ("order", models.IntegerField()),
                ("title", models.CharField(max_length=100)),
                ("heading", models.BinaryField()),
                ("result_line", models.TextField(blank=True)),
                ("exercise", models.TextField(blank=True)),
                ("game_seq", models.PositiveIntegerField(default=0)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("node_count", models.PositiveIntegerField(default=0)),
                ("size", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["order"],
            },
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seq", models.PositiveIntegerField()),
                ("command", models.TextField(null=True)),
                ("change", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("editor", "May edit"), ("watcher", "May only watch")],
                        max_length=8,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Node",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("parent", models.TextField()),
                ("rank", models.IntegerField()),
                ("step", models.BinaryField()),
                ("notes", models.BinaryField()),
                ("is_played", models.BooleanField(default=False)),
                ("checkpoint", models.BinaryField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="study",
            name="description",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="study",
            name="game",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="shared_study",
                to="games.game",
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="is_barred",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="presenter",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="presenting_since",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="study",
            name="search_key",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="study",
            name="seq",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="shown_chapter",
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AddField(
            model_name="study",
            name="shown_node",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="study",
            name="visibility",
            field=models.CharField(
                choices=[
                    ("private", "Only its members"),
                    ("link", "Anyone with the link"),
                    ("listed", "Everyone, in the library"),
                ],
                default="link",
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="owner",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="studies",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="saved_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddIndex(
            model_name="study",
            index=models.Index(
                condition=models.Q(("visibility", "listed")),
                fields=["-saved_at", "-id"],
                name="study_library",
            ),
        ),
        migrations.AddIndex(
            model_name="study",
            index=models.Index(
                condition=models.Q(("owner", None)), fields=["saved_at"], name="study_ownerless"
            ),
        ),
        migrations.AddConstraint(
            model_name="study",
            constraint=models.CheckConstraint(
                condition=models.Q(("is_barred", True), ("visibility", "listed"), _negated=True),
                name="barred_study_is_not_listed",
            ),
        ),
        migrations.AddField(
            model_name="chapter",
            name="game",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="games.game",
            ),
        ),
        migrations.AddField(
            model_name="chapter",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="chapters",
                to="studies.study",
            ),
        ),
        migrations.AddField(
            model_name="edit",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="edits",
                to="studies.study",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="members",
                to="studies.study",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="node",
            name="chapter",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="nodes",
                to="studies.chapter",
            ),
        ),
        migrations.AddConstraint(
            model_name="edit",
            constraint=models.UniqueConstraint(fields=("study", "seq"), name="one_edit_a_seq"),
        ),
        migrations.AddConstraint(
            model_name="edit",
            constraint=models.UniqueConstraint(
                fields=("study", "command"), name="one_edit_a_command"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("study", "user"), name="one_role_a_study"),
        ),
        migrations.AddIndex(
            model_name="node",
            index=models.Index(fields=["chapter", "parent", "rank"], name="node_children"),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=models.UniqueConstraint(fields=("chapter", "key"), name="one_node_a_key"),
        ),
    ]
