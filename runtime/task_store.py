"""The runner's queries on django-tasks-db's table.

The frequent ones seek in `task_in_line` (status, queue_name, priority, run_after), so they cost the
same however many tasks wait. The column `queue_name` holds a lane's name.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from django.db.models import Count, Min, QuerySet
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

StoredTask: TypeAlias = "DBTaskResult[..., Any]"

# Finished tasks are deleted, so this status is free for a row that marks its lane as backed off.
BACKED_OFF = TaskResultStatus.FAILED

_NEXT_HEAD = f"""
    SELECT id, queue_name, priority, run_after FROM {DBTaskResult._meta.db_table}
    WHERE status = '{TaskResultStatus.READY}' AND (queue_name, priority) >= (%s, %s)
    ORDER BY queue_name, priority, run_after LIMIT 1
"""


class Backlog(NamedTuple):
    waiting: int
    oldest_at: datetime


def waiting() -> QuerySet[StoredTask]:
    return DBTaskResult.objects.filter(status=TaskResultStatus.READY).order_by()


def running() -> QuerySet[StoredTask]:
    return DBTaskResult.objects.filter(status=TaskResultStatus.RUNNING).order_by()


def heads() -> list[StoredTask]:
    """The first waiting task of each priority in each lane, be it due or not."""
    found: list[StoredTask] = []
    start: tuple[str, int] = "", 0
    while head := next(iter(DBTaskResult.objects.raw(_NEXT_HEAD, start)), None):
        found.append(head)
        start = head.queue_name, head.priority + 1
    return found


def due(lane: str, priority: int) -> QuerySet[StoredTask]:
    line = waiting().filter(queue_name=lane, priority=priority, run_after__lte=timezone.now())
    return line.order_by("run_after")


def claim(lines: Iterable[QuerySet[StoredTask]], count: int, worker_id: str) -> list[StoredTask]:
    """Takes tasks from the first line, then from the next. Call it in a transaction."""
    tasks: list[StoredTask] = []
    for line in lines:
        tasks += line.select_for_update(skip_locked=True)[: count - len(tasks)]
    for task in tasks:
        task.worker_ids = [*task.worker_ids, worker_id]
    _save(tasks, ["worker_ids"], status=TaskResultStatus.RUNNING, started_at=timezone.now())
    return tasks


def put_back(tasks: Iterable[StoredTask]) -> None:
    _save(tasks, ["worker_ids", "run_after", "finished_at"], status=TaskResultStatus.READY)


def delete(tasks: Iterable[StoredTask]) -> None:
    DBTaskResult.objects.filter(pk__in=[task.pk for task in tasks]).delete()


def backlogs() -> dict[str, Backlog]:
    """By lane. It reads every waiting task."""
    rows = waiting().values_list("queue_name").annotate(n=Count("*"), at=Min("enqueued_at"))
    return {lane: Backlog(count, oldest_at) for lane, count, oldest_at in rows}


def mark_backed_off(lanes: Collection[str]) -> None:
    """Tells the other workers which lanes are backed off. Call it in a transaction."""
    DBTaskResult.objects.filter(status=BACKED_OFF).delete()
    for lane in lanes:
        DBTaskResult.objects.create(status=BACKED_OFF, queue_name=lane, args_kwargs={})


def _save(tasks: Iterable[StoredTask], fields: Sequence[str], **common: object) -> None:
    """One query for all that are alike, which most are. `bulk_update` is many times slower."""
    groups = defaultdict(list)
    for task in tasks:
        groups[repr([getattr(task, field) for field in fields])].append(task)
    for alike in groups.values():
        values = {field: getattr(alike[0], field) for field in fields}
        DBTaskResult.objects.filter(pk__in=[task.pk for task in alike]).update(**values, **common)
