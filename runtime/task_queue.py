"""Runs durable tasks: django-tasks' `@task` functions, which wait in the database until done.

A task is queued in the transaction that causes it. It runs again if it raises or its worker dies,
up to `MAX_ATTEMPTS` times, so it must be safe to repeat. The leader runs each queue's tasks one at
a time, and the queues side by side, so that mail never waits for a push service or a review.
"""

import asyncio
import logging
from collections.abc import Collection
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone
from django_tasks import DEFAULT_TASK_QUEUE_NAME, TaskContext, TaskResult, TaskResultStatus
from django_tasks.signals import task_enqueued
from django_tasks_db.models import DBTaskResult

from runtime import database

logger = logging.getLogger(__name__)

# The last attempt comes about eight hours after the first, as the privacy page says.
MAX_ATTEMPTS = 8
FIRST_RETRY_SECONDS = 5
BACKOFF_FACTOR = 4

MAIL_QUEUE = "mail"
QUEUES = DEFAULT_TASK_QUEUE_NAME, MAIL_QUEUE

has_work = {queue: asyncio.Event() for queue in QUEUES}
"""Set when this process commits a task, so that the leader need not wait for its next poll."""
_loop: asyncio.AbstractEventLoop | None = None


class TemporaryFailure(Exception):
    """Raised by a task whose service is down. Its text is logged, so it holds nothing personal."""

    def __init__(self, text: str, not_before: datetime | None = None) -> None:
        super().__init__(text)
        self.not_before = not_before


class PermanentFailure(Exception):
    """Raised by a task that its service has refused for good. Its text is logged too."""


class Pending(Enum):
    QUEUED = auto()
    RETRYING = auto()


async def run_due_tasks(queue: str, worker_id: str, live_worker_ids: Collection[str]) -> None:
    global _loop
    _loop = asyncio.get_running_loop()
    # A read first, since a claim takes SQLite's write lock.
    if await database.read(lambda: _needs_draining(queue)):
        await database.run_in_own_thread(lambda: drain(worker_id, live_worker_ids, [queue]))


def drain(
    worker_id: str, live_worker_ids: Collection[str], queues: Collection[str] = QUEUES
) -> None:
    """Runs every task that is due, those that a dead worker had begun too."""
    tasks = DBTaskResult.objects.filter(queue_name__in=queues)
    # One of its own is left from a run in which the database went away.
    busy_elsewhere = set(live_worker_ids) - {worker_id}
    for begun in tasks.exclude(status=TaskResultStatus.READY):
        if begun.worker_ids[-1] in busy_elsewhere:
            continue
        if len(begun.worker_ids) < MAX_ATTEMPTS:
            tasks.filter(pk=begun.pk).update(status=TaskResultStatus.READY)
        else:
            logger.error("Task %s is given up: its workers keep dying", begun.task_path)
            begun.delete()
    while True:
        with transaction.atomic():
            if (task := tasks.ready().get_locked()) is None:
                return
            task.claim(worker_id)
        _attempt(task)


def pending_state(task_id: UUID) -> Pending | None:
    """Whether a task has yet to be tried or has failed before. None once it is done or given up."""
    if (task := DBTaskResult.objects.filter(pk=task_id).first()) is None:
        return None
    return Pending.RETRYING if task.finished_at else Pending.QUEUED


def cancel_for_user(user_id: int) -> None:
    """Deletes the waiting tasks that were queued with this `user_id` as a keyword argument."""
    waiting = DBTaskResult.objects.filter(status=TaskResultStatus.READY)
    waiting.filter(args_kwargs__kwargs__user_id=user_id).delete()


def _attempt(task: DBTaskResult[..., Any]) -> None:
    """A task that is done or given up is deleted, since its arguments may be personal."""
    try:
        queued: Any = task.task_result
        context = [TaskContext(task_result=queued)] if queued.task.takes_context else []
        queued.task.call(*context, *queued.args, **queued.kwargs)
    except PermanentFailure as error:
        logger.warning("Task %s is given up: %s", task.task_path, error)
    except Exception as error:
        _log_failure(task, error)
        if len(task.worker_ids) < MAX_ATTEMPTS:
            _retry_later(task, error.not_before if isinstance(error, TemporaryFailure) else None)
            return
    task.delete()


def _retry_later(task: DBTaskResult[..., Any], not_before: datetime | None) -> None:
    now = timezone.now()
    delay = timedelta(seconds=FIRST_RETRY_SECONDS * BACKOFF_FACTOR ** (len(task.worker_ids) - 1))
    DBTaskResult.objects.filter(pk=task.pk).update(
        status=TaskResultStatus.READY,
        finished_at=now,
        run_after=max(now + delay, not_before or now),
    )


def _log_failure(task: DBTaskResult[..., Any], error: Exception) -> None:
    attempt, is_expected = len(task.worker_ids), isinstance(error, TemporaryFailure)
    level = logging.WARNING if is_expected and attempt < MAX_ATTEMPTS else logging.ERROR
    text = "Task %s failed, in attempt %d of %d: %s"
    logger.log(level, text, task.task_path, attempt, MAX_ATTEMPTS, error, exc_info=not is_expected)


def _needs_draining(queue: str) -> bool:
    tasks = DBTaskResult.objects.filter(queue_name=queue)
    return tasks.ready().exists() or tasks.exclude(status=TaskResultStatus.READY).exists()


@receiver(task_enqueued)
def _wake_after_commit(task_result: TaskResult[Any], **_: object) -> None:
    if loop := _loop:
        wake = has_work[task_result.task.queue_name].set
        transaction.on_commit(lambda: loop.call_soon_threadsafe(wake), robust=True)
