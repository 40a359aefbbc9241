import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import runtime.ids


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0014_sound_themes"),
    ]

    operations = [
        migrations.CreateModel(
            name="Membership",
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
                        choices=[
                            ("leader", "Leader"),
                            ("member", "Member"),
                            ("requested", "Requested"),
                            ("invited", "Invited"),
                            ("removed", "Removed"),
                        ],
                        default="member",
                        max_length=9,
                    ),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Club",
            fields=[
                ("creation_key", models.UUIDField(editable=False, null=True, unique=True)),
                (
                    "id",
                    models.CharField(
                        default=runtime.ids.new_id, max_length=12, primary_key=True, serialize=False
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("club", "Club"), ("class", "Class")],
                        default="club",
                        max_length=5,
                        verbose_name="Kind",
                    ),
                ),
                ("name", models.CharField(max_length=50, verbose_name="Name")),
                ("search_key", models.TextField(blank=True)),
                ("description", models.TextField(blank=True, verbose_name="Description")),
                (
                    "admission",
                    models.CharField(
                        choices=[
                            ("open", "Anyone may join"),
                            ("approval", "A leader approves each member"),
                            ("code", "Whoever has the code may join"),
                        ],
                        default="open",
                        max_length=8,
                    ),
                ),
                ("entry_code", models.CharField(blank=True, max_length=30)),
                ("pupils_may_talk", models.BooleanField(default=False)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="Founded"),
                ),
                ("closed_at", models.DateTimeField(null=True, verbose_name="Closed")),
                ("is_taken_down", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "club",
                "verbose_name_plural": "clubs",
                "indexes": [models.Index(fields=["kind", "-created_at"], name="club_newest")],
            },
        ),
        migrations.AddField(
            model_name="user",
            name="classroom",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="pupils",
                verbose_name="Class",
                to="accounts.club",
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(("classroom__isnull", False)),
                fields=["classroom"],
                name="user_pupil",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="club",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to="accounts.club",
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("club", "user"), name="one_role_a_club"),
        ),
    ]
