"""Durable tasks: django-tasks' `@task` functions, which wait in the database until done.

A task is queued in the transaction that causes it. It runs again if it raises or its worker dies,
so it must be safe to repeat. This module is for those who write and queue tasks. The leader runs
them, in `task_runner`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models.signals import pre_save
from django.dispatch import Signal, receiver
from django.utils import timezone
from django_tasks import DEFAULT_TASK_QUEUE_NAME, TaskContext, TaskResult, TaskResultStatus
from django_tasks.base import Task
from django_tasks.signals import task_enqueued
from django_tasks_db.models import DBTaskResult, get_date_max

from runtime import task_store
from runtime.task_store import StoredTask

URGENT = 10
"""The priority of a task that somebody waits for. It ignores the pace, and has a slot to spare."""
_MAX_LANE_LENGTH = 32

tasks_committed = Signal()
"""Sent when this process has committed tasks that are due at once."""


class TemporaryFailure(Exception):
    """Raised by a task that may succeed later. Its text is logged, so it holds nothing personal."""

    def __init__(self, text: str, not_before: datetime | None = None) -> None:
        super().__init__(text)
        self.not_before = not_before


class ServiceDown(TemporaryFailure):
    """A failure that any other task would have met too. It backs the lane off if it recurs."""


class PermanentFailure(Exception):
    """Raised by a task that its service has refused for good. Its text is logged too."""


class Pending(Enum):
    QUEUED = auto()
    RUNNING = auto()
    RETRYING = auto()


class Report(NamedTuple):
    """What became of a batch."""

    errors: Sequence[Exception | None]
    """One for each task, in their order. Any tasks beyond its end were not tried."""
    was_served: bool
    """Whether the service did some work. A task that had nothing to send proves nothing."""


def run_each(tasks: Sequence[StoredTask]) -> Report:
    """Calls the tasks one after another, until one finds the service down."""
    errors: list[Exception | None] = []
    for stored in tasks:
        try:
            queued: Any = stored.task_result
            context = [TaskContext(task_result=queued)] if queued.task.takes_context else []
            queued.task.call(*context, *queued.args, **queued.kwargs)
            errors.append(None)
        except Exception as error:
            errors.append(error)
            if isinstance(error, ServiceDown):
                break
    return Report(errors, was_served=None in errors)


@dataclass(frozen=True)
class Queue:
    """A kind of work. Making one registers it, so its module must be imported at start-up.

    A queue is one *lane*, unless it has one for each of several services. Each lane has its own
    slots and circuit breaker, and runs its tasks by priority and then by `run_after`.
    """

    name: str
    _: KW_ONLY
    slots: int = 1
    """How many batches of a lane run at once, each in a thread."""
    batch_size: int = 1
    pace_seconds: float = 0
    """All its lanes together start `batch_size` tasks in this time, and leave the rest to moves."""
    run: Callable[[Sequence[StoredTask]], Report] = run_each
    probe: Callable[[Sequence[StoredTask]], Report] | None = None
    """Runs the batches of a lane that is backed off, if `run` would not stop at a first failure."""
    max_pause_seconds: float = 30
    """The longest time between the probes of a lane that is backed off."""
    lifetime: timedelta | None = None
    """A task that is still waiting after this long is dropped."""
    max_waiting: int | None = None
    """Past this many in a lane, the oldest of the lowest priority are dropped."""

    def __post_init__(self) -> None:
        QUEUES[self.name] = self

    def lane_for(self, service: str) -> str:
        """The `queue_name` for a task that needs this service."""
        return f"{self.name}:{service}"[:_MAX_LANE_LENGTH]

    def count_waiting(self) -> int:
        """For a queue of one lane, whose callers hold new tasks back past a bound of their own."""
        return task_store.waiting().filter(queue_name=self.name).count()

    def in_order(self) -> dict[UUID, Pending]:
        """The tasks of a short queue of one lane: those that run, and then the rest in line."""
        # One query, so that a task which begins or fails meanwhile is not missed.
        tasks = DBTaskResult.objects.filter(
            status__in=TaskResultStatus.values, queue_name=self.name
        )
        rows = tasks.order_by("-priority", "run_after").values_list("pk", "status", "finished_at")
        is_backed_off = any(status == task_store.BACKED_OFF for _, status, _ in rows)
        states = {
            pk: Pending.RUNNING for pk, status, _ in rows if status == TaskResultStatus.RUNNING
        }
        for pk, status, failed_at in rows:
            if status == TaskResultStatus.READY:
                states[pk] = Pending.RETRYING if failed_at or is_backed_off else Pending.QUEUED
        return states


QUEUES: dict[str, Queue] = {}

# Its tasks rely on running one at a time.
Queue(DEFAULT_TASK_QUEUE_NAME)


def queue_of(lane: str) -> Queue | None:
    return QUEUES.get(lane.partition(":")[0])


def enqueue_many(task: Task[..., Any], calls: Iterable[Mapping[str, object]]) -> None:
    """Queues the task once for each mapping of keyword arguments, in one statement."""
    now, database = timezone.now(), connections[DEFAULT_DB_ALIAS]
    template: StoredTask = DBTaskResult(
        task_path=task.module_path,
        queue_name=task.queue_name,
        backend_name=task.backend,
        priority=task.priority,
        enqueued_at=now,
        run_after=task.run_after or now,
    )
    # Not `bulk_create`, which would convert the thirteen common values again for each row.
    fields = {field.attname: field for field in DBTaskResult._meta.fields}
    key, arguments = fields.pop("id"), fields.pop("args_kwargs")
    common = [
        field.get_db_prep_save(field.value_from_object(template), database)
        for field in fields.values()
    ]
    rows = [
        [
            key.get_db_prep_save(uuid4(), database),
            arguments.get_db_prep_save({"args": [], "kwargs": kwargs}, database),
            *common,
        ]
        for kwargs in calls
    ]
    if not rows:
        return
    insert = f"""
        INSERT INTO {DBTaskResult._meta.db_table} (id, args_kwargs, {", ".join(fields)})
        VALUES ({", ".join(["%s"] * len(rows[0]))})
    """
    with transaction.atomic(savepoint=False), database.cursor() as cursor:
        cursor.executemany(insert, rows)
    _announce(task)


def pending_state(task_id: UUID) -> Pending | None:
    """Whether a task has yet to be tried or has failed before. None once it is done or given up."""
    if (task := DBTaskResult.objects.filter(pk=task_id).first()) is None:
        return None
    return Pending.RETRYING if task.finished_at else Pending.QUEUED


def cancel_for_user(user_id: int) -> None:
    """Deletes the tasks that were queued with this `user_id` as a keyword argument."""
    DBTaskResult.objects.filter(args_kwargs__kwargs__user_id=user_id).delete()


def release_connection() -> None:
    """Hands a task's connection back to PostgreSQL's pool. Call it before waiting for a service."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()


@receiver(pre_save, sender=DBTaskResult)
def _make_due_now(instance: StoredTask, **_: object) -> None:
    """The library marks "at once" with the last date, which would break the index's order."""
    if instance.run_after in (None, get_date_max()):
        instance.run_after = timezone.now()


@receiver(task_enqueued)
def _on_enqueued(task_result: TaskResult[Any], **_: object) -> None:
    _announce(task_result.task)


def _announce(task: Task[..., Any]) -> None:
    if not task.run_after or task.run_after <= timezone.now():
        transaction.on_commit(lambda: tasks_committed.send(Queue), robust=True)
