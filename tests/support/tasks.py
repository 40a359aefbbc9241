from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from runtime import task_queue


def run_tasks():
    """Runs each waiting task once, however long it was to wait."""
    DBTaskResult.objects.update(run_after=timezone.now())
    task_queue.drain("own", ["own"])
