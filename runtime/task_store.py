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
Line: TypeAlias = "QuerySet[StoredTask]"
"""Tasks that are due, in their order."""

# Finished tasks are deleted, so this status is free for a row that marks its lane as backed off.
BACKED_OFF = TaskResultStatus.FAILED

# A batch is filled from this many priorities at most, however many are in use.
_MAX_DUE_PRIORITIES = 3

_FIRST_WAITING = f"""
    SELECT id, queue_name, priority, run_after FROM {DBTaskResult._meta.db_table}
    WHERE status = '{TaskResultStatus.READY}' AND {{}}
    ORDER BY queue_name, priority DESC, run_after LIMIT 1
"""


class Backlog(NamedTuple):
    waiting: int
    oldest_at: datetime


def waiting() -> QuerySet[StoredTask]:
    return DBTaskResult.objects.filter(status=TaskResultStatus.READY).order_by()


def running() -> QuerySet[StoredTask]:
    return DBTaskResult.objects.filter(status=TaskResultStatus.RUNNING).order_by()


def due_heads() -> dict[str, list[StoredTask]]:
    """By lane, the first task of each priority whose first task is due, the highest first."""
    found, now = defaultdict(list), timezone.now()
    lane = ""
    while head := _first_waiting("queue_name > %s", lane):
        lane = head.queue_name
        while head:
            if head.run_after <= now:
                found[lane].append(head)
                if len(found[lane]) == _MAX_DUE_PRIORITIES:
                    break
            head = _first_waiting("queue_name = %s AND priority < %s", lane, head.priority)
    return found


def due(lane: str, priority: int) -> Line:
    line = waiting().filter(queue_name=lane, priority=priority, run_after__lte=timezone.now())
    return line.order_by("run_after")


def claim(lines: Iterable[Line], count: int, worker_id: str) -> list[StoredTask]:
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


def _first_waiting(condition: str, *values: object) -> "StoredTask | None":
    # In SQL, since building the query would cost more than running it.
    return next(iter(DBTaskResult.objects.raw(_FIRST_WAITING.format(condition), values)), None)


def _save(tasks: Iterable[StoredTask], fields: Sequence[str], **common: object) -> None:
    """One query for all that are alike, which most are. `bulk_update` is many times slower."""
    groups = defaultdict(list)
    for task in tasks:
        groups[repr([getattr(task, field) for field in fields])].append(task)
    for alike in groups.values():
        values = {field: getattr(alike[0], field) for field in fields}
        DBTaskResult.objects.filter(pk__in=[task.pk for task in alike]).update(**values, **common)
