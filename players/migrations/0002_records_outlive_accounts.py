from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def copy_quoted_lines(apps: Any, schema_editor: Any) -> None:
    line = apps.get_model("chat", "Line").objects.filter(pk=models.OuterRef("line"))
    apps.get_model("players", "Report").objects.exclude(line=None).update(
        quote=models.Subquery(line.values("text")),
        quote_sent_at=models.Subquery(line.values("sent_at")),
    )


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_look_alikes_links_and_deleted_accounts"),
        ("players", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="report",
            name="deleted_accused",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="accounts.deletedaccount",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="deleted_reporter",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="accounts.deletedaccount",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="quote",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="report",
            name="quote_sent_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="sanction",
            name="deleted_moderator",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="accounts.deletedaccount",
            ),
        ),
        migrations.AddField(
            model_name="sanction",
            name="deleted_target",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sanctions",
                to="accounts.deletedaccount",
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="accused",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="Player",
            ),
        ),
        migrations.AlterField(
            model_name="sanction",
            name="target",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="sanctions",
                to=settings.AUTH_USER_MODEL,
                verbose_name="Player",
            ),
        ),
        migrations.RunPython(copy_quoted_lines, migrations.RunPython.noop),
    ]
