from datetime import timedelta
from typing import Any

from django.db import migrations, models
from django.utils import timezone

from accounts import nicks
from accounts.models.user import utc_today


def fill_nick_columns(apps: Any, schema_editor: Any) -> None:
    """Of nicks that look alike, all but the oldest are marked, and so all of them stay."""
    users = apps.get_model("accounts", "User").objects
    rows, seen = list(users.only("nick").order_by("pk")), set()
    for user in rows:
        user.nick_skeleton = nicks.skeleton_of(user.nick)
        user.search_key = nicks.search_key(user.nick)
        user.has_twin_nick = user.nick_skeleton in seen
        seen.add(user.nick_skeleton)
    users.bulk_update(rows, ["nick_skeleton", "search_key", "has_twin_nick"], batch_size=100)


def revoke_doubtful_links(apps: Any, schema_editor: Any) -> None:
    """Ends a confirmation link that may be older than its member's password.

    A new password left no trace but `sockets_closed_at`, and a link lasts three days.
    """
    users = apps.get_model("accounts", "User").objects
    recently = timezone.now() - timedelta(days=3)
    doubtful = users.exclude(unconfirmed_email="").filter(sockets_closed_at__gte=recently)
    doubtful.update(link_generation=1)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_form_answers")]

    operations = [
        migrations.CreateModel(
            name="DeletedAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deleted_at", models.DateTimeField(default=timezone.now)),
                ("key_digest", models.CharField(blank=True, db_index=True, max_length=64)),
                ("skeleton_digest", models.CharField(blank=True, db_index=True, max_length=64)),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="nick_skeleton",
            field=models.TextField(db_index=True, default="", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="user",
            name="search_key",
            field=models.TextField(default="", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="user",
            name="has_twin_nick",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="link_generation",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AlterField(
            model_name="user",
            name="seen_on",
            field=models.DateField(default=utc_today, verbose_name="Last visit"),
        ),
        migrations.RunPython(fill_nick_columns, migrations.RunPython.noop),
        migrations.RunPython(revoke_doubtful_links, migrations.RunPython.noop),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                condition=models.Q(has_twin_nick=False),
                fields=("nick_skeleton",),
                name="no_look_alike_nicks",
            ),
        ),
    ]
