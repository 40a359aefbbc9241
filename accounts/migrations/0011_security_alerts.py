from typing import Any

from django.db import migrations


def rename_waiting_tasks(apps: Any, schema_editor: Any) -> None:
    tasks = apps.get_model("django_tasks_database", "DBTaskResult").objects
    waiting = tasks.filter(task_path="accounts.tasks.send_notice")
    waiting.update(task_path="accounts.tasks.send_security_alert")


class Migration(migrations.Migration):
    dependencies = [("accounts", "0010_former_nicks"), ("django_tasks_database", "0001_initial")]

    operations = [migrations.RunPython(rename_waiting_tasks, migrations.RunPython.noop)]
