"""Runs durable tasks: django-tasks' `@task` functions, which wait in the database until done.

A task is queued in the transaction that causes it. It runs at least once, and again if its worker
dies in the middle, so it must be safe to repeat.
"""

from collections.abc import Collection

from django_tasks import DEFAULT_TASK_BACKEND_ALIAS, TaskResultStatus
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from runtime import database


async def run_due_tasks(worker_id: str, live_worker_ids: Collection[str]) -> None:
    # A read first, since the library takes SQLite's write lock merely to look.
    if await database.read(_has_work):
        await database.run_in_own_thread(lambda: drain(worker_id, live_worker_ids))


def drain(worker_id: str, live_worker_ids: Collection[str]) -> None:
    """Runs every task that is due, those that a dead worker had begun too."""
    # One of its own is left from a run in which the database went away.
    busy_elsewhere = set(live_worker_ids) - {worker_id}
    running = DBTaskResult.objects.running()
    abandoned = [task.pk for task in running if task.worker_ids[-1] not in busy_elsewhere]
    running.filter(pk__in=abandoned).update(status=TaskResultStatus.READY)
    Worker(
        queue_names=["*"],
        excluded_queue_names=[],
        backend_name=DEFAULT_TASK_BACKEND_ALIAS,
        worker_id=worker_id,
        batch=True,
        interval=0,
        startup_delay=False,
        max_tasks=None,
    ).run()
    # Their arguments may be personal, and failures are in the log.
    DBTaskResult.objects.finished().delete()


def _has_work() -> bool:
    return DBTaskResult.objects.ready().exists() or DBTaskResult.objects.running().exists()
