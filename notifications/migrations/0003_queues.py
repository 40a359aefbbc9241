"""Moves waiting tasks to their queues, and adds indexes, one of them to django-tasks-db's table."""

from datetime import UTC, datetime
from typing import Any

from django.db import migrations, models
from django.db.models import F, Q


def move_waiting_tasks(apps: Any, schema_editor: Any) -> None:
    tasks = apps.get_model("django_tasks_database", "DBTaskResult").objects
    tasks.filter(run_after=datetime(9999, 1, 1, tzinfo=UTC)).update(run_after=F("enqueued_at"))
    tasks.filter(task_path="notifications.tasks.send_push").update(queue_name="push")
    letters = "notifications.tasks.send_urgent_mail", "notifications.tasks.send_digest"
    is_letter = Q(task_path__startswith="accounts.tasks.") | Q(task_path__in=letters)
    tasks.filter(is_letter).update(queue_name="mail")
    tasks.filter(task_path="studies.reviews.tasks.run_part").update(
        task_path="studies.reviews.tasks.compute_review", queue_name="computer"
    )


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0002_subscriptions_end_with_log_ins"),
        ("django_tasks_database", "0021_conditional_partial_index_ordering"),
    ]

    operations = [
        migrations.RunPython(move_waiting_tasks, migrations.RunPython.noop),
        migrations.RunSQL(
            "CREATE INDEX task_in_line ON django_tasks_database_dbtaskresult"
            " (status, queue_name, priority DESC, run_after)",
            "DROP INDEX task_in_line",
        ),
        migrations.AddIndex(
            "notification", models.Index(fields=["created_at"], name="notification_age")
        ),
        migrations.AddIndex(
            "notification",
            models.Index(fields=["user", "is_read", "-created_at"], name="notification_inbox"),
        ),
    ]
