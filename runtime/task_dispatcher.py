"""Decides which durable tasks start, and what becomes of those that have run.

It has no threads and never waits. `task_runner` calls it, one method at a time.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from time import monotonic
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from runtime import metrics, task_store
from runtime.circuit_breaker import CircuitBreaker
from runtime.task_queue import (
    QUEUES,
    URGENT,
    PermanentFailure,
    Queue,
    Report,
    ServiceDown,
    TemporaryFailure,
    queue_of,
)
from runtime.task_store import Line, StoredTask

logger = logging.getLogger(__name__)

# The last attempt comes about eight hours after the first, as the privacy page says.
MAX_ATTEMPTS = 8
FIRST_RETRY_SECONDS = 5
BACKOFF_FACTOR = 4
POLL_SECONDS = 1
"""How soon a task is found that another worker has queued, or whose time has come."""
_MAX_DROPPED_AT_ONCE = 900


@dataclass(eq=False)
class Lane:
    name: str
    queue: Queue
    breaker: CircuitBreaker
    batches: list[list[StoredTask]] = field(default_factory=list)
    """Those that are running."""

    @property
    def has_room(self) -> bool:
        if self.breaker.is_open:
            return not self.batches and monotonic() >= self.breaker.probe_at
        return len(self.batches) < self.queue.slots


class Claim(NamedTuple):
    lane: Lane
    lines: Sequence[Line]
    size: int


class Batch(NamedTuple):
    lane: Lane
    tasks: list[StoredTask]
    is_probe: bool

    def run(self) -> Report:
        queue = self.lane.queue
        return (queue.probe if self.is_probe and queue.probe else queue.run)(self.tasks)


class Survey(NamedTuple):
    """What has to be tidied."""

    orphans: list[StoredTask]
    expired: list[StoredTask]
    excess: list[StoredTask]


class Dispatcher:
    def __init__(self, worker_id: str) -> None:
        self._worker_id = worker_id
        self._lanes: dict[str, Lane] = {}
        self._paced_until: defaultdict[Queue, float] = defaultdict(float)
        # What the next `exchange` writes.
        self._to_delete: list[StoredTask] = []
        self._to_put_back: list[StoredTask] = []
        self._marked_lanes: set[str] | None = None

    @property
    def has_changes(self) -> bool:
        return bool(self._to_delete or self._to_put_back)

    def plan(self) -> tuple[list[Claim], float]:
        """Returns what can start now, and the seconds until it may differ. It takes no lock."""
        claims, paced, wait_seconds = [], [], float(POLL_SECONDS)
        for name, heads in task_store.due_heads().items():
            if not (lane := self.lane(name)):
                continue
            if urgent := _urgent_lines(lane, heads):
                claims.append(Claim(lane, urgent, lane.queue.batch_size))
            elif lane.has_room:
                if (rest := self._paced_until[lane.queue] - monotonic()) > 0:
                    wait_seconds = min(wait_seconds, rest)
                else:
                    paced.append((lane, _lines(lane, heads)))
        sharers = Counter(lane.queue for lane, _ in paced)
        for lane, lines in paced:
            self._paced_until[lane.queue] = monotonic() + lane.queue.pace_seconds
            claims.append(Claim(lane, lines, max(1, lane.queue.batch_size // sharers[lane.queue])))
        return claims, wait_seconds

    def exchange(self, claims: Sequence[Claim] = ()) -> list[Batch]:
        """Stores what has finished and claims what starts, all in one commit."""
        backed_off = self._backed_off()
        with transaction.atomic():
            task_store.delete(self._to_delete)
            task_store.put_back(self._to_put_back)
            if backed_off != self._marked_lanes:
                task_store.mark_backed_off(backed_off)
            batches = [
                Batch(lane, tasks, is_probe=lane.breaker.is_open)
                for lane, lines, size in claims
                if (tasks := task_store.claim(lines, size, self._worker_id))
            ]
        self._to_delete, self._to_put_back, self._marked_lanes = [], [], backed_off
        for lane, tasks, _ in batches:
            lane.batches.append(tasks)
            metrics.TASKS_IN_FLIGHT.labels(lane.name).inc(len(tasks))
        return batches

    def finish(self, batch: Batch, report: Report) -> None:
        lane, now = batch.lane, timezone.now()
        lane.batches.remove(batch.tasks)
        metrics.TASKS_IN_FLIGHT.labels(lane.name).dec(len(batch.tasks))
        self._update_breaker(batch, report)
        untried = batch.tasks[len(report.errors) :]
        for task in untried:
            task.worker_ids.pop()
        self._to_put_back += untried
        # A line for each kind of failure, however many tasks met it.
        logged = set()
        for task, error in zip(batch.tasks, report.errors, strict=False):
            outcome = self._settle(task, error, lane, now)
            metrics.TASKS.labels(lane.name, outcome).inc()
            if error and (failure := (outcome, str(error))) not in logged:
                logged.add(failure)
                _log_failure(task, error, is_final=outcome == "given_up")

    def survey(self, live_worker_ids: Collection[str], *, may_expire: bool = True) -> Survey:
        """Reads the whole table, for the metrics and for `tidy`. Call it after an `exchange`."""
        now, backlogs = timezone.now(), task_store.backlogs()
        # One of its own is left from a claim whose answer the database never gave.
        in_hand = {
            task.pk for lane in self._lanes.values() for each in lane.batches for task in each
        }
        elsewhere = set(live_worker_ids) - {self._worker_id}
        begun = [task for task in task_store.running() if task.pk not in in_hand]
        found = Survey([task for task in begun if task.worker_ids[-1] not in elsewhere], [], [])
        for lane in filter(None, map(self.lane, {*QUEUES, *self._lanes, *backlogs})):
            count, oldest_at = backlogs.get(lane.name, (0, now))
            metrics.TASKS_WAITING.labels(lane.name).set(count)
            metrics.OLDEST_TASK.labels(lane.name).set((now - oldest_at).total_seconds())
            queue, waiting = lane.queue, task_store.waiting().filter(queue_name=lane.name)
            if may_expire and queue.lifetime and oldest_at < now - queue.lifetime:
                expired = waiting.filter(enqueued_at__lt=now - queue.lifetime)
                found.expired.extend(expired[:_MAX_DROPPED_AT_ONCE])
            elif queue.max_waiting and count > queue.max_waiting:
                excess = min(count - queue.max_waiting, _MAX_DROPPED_AT_ONCE)
                found.excess.extend(waiting.order_by("priority", "run_after")[:excess])
        return found

    def tidy(self, survey: Survey) -> None:
        for task in survey.orphans:
            if len(task.worker_ids) < MAX_ATTEMPTS:
                self._to_put_back.append(task)
            else:
                logger.error("Task %s is given up: its workers keep dying", task.task_path)
                metrics.TASKS.labels(task.queue_name, "given_up").inc()
                self._to_delete.append(task)
        for outcome, tasks in ("expired", survey.expired), ("dropped", survey.excess):
            self._to_delete += tasks
            for lane, count in Counter(task.queue_name for task in tasks).items():
                logger.error("Tasks that waited in %s are %s: %d", lane, outcome, count)
                metrics.TASKS.labels(lane, outcome).inc(count)

    def step_down(self) -> None:
        """Forgets what only the leader knows."""
        metrics.TASKS_WAITING.clear()
        metrics.OLDEST_TASK.clear()
        for lane in self._lanes.values():
            self._close_breaker(lane)
        self._marked_lanes = None

    def lane(self, name: str) -> Lane | None:
        """None if no queue has that name."""
        if name not in self._lanes and (queue := queue_of(name)):
            self._lanes[name] = Lane(name, queue, CircuitBreaker(queue.max_pause_seconds))
            metrics.TASKS_IN_FLIGHT.labels(name).set(0)
            metrics.BACKED_OFF.labels(name).set(0)
        return self._lanes.get(name)

    def _backed_off(self) -> set[str]:
        return {name for name, lane in self._lanes.items() if lane.breaker.is_open}

    def _update_breaker(self, batch: Batch, report: Report) -> None:
        lane, was_open = batch.lane, batch.lane.breaker.is_open
        # By user, so that one recipient's trouble never counts as the service's.
        affected = [
            task.args_kwargs["kwargs"].get("user_id") or object()
            for task, error in zip(batch.tasks, report.errors, strict=False)
            if isinstance(error, ServiceDown)
        ]
        if report.was_served:
            self._close_breaker(lane)
        elif affected:
            lane.breaker.record_failures(affected, monotonic())
            metrics.BACKED_OFF.labels(lane.name).set(lane.breaker.is_open)
        if lane.breaker.is_open != was_open:
            logger.warning("Queue %s %s", lane.name, "runs again" if was_open else "is backed off")

    def _close_breaker(self, lane: Lane) -> None:
        lane.breaker.close()
        metrics.BACKED_OFF.labels(lane.name).set(0)

    def _settle(self, task: StoredTask, error: Exception | None, lane: Lane, now: datetime) -> str:
        """A task that is done or given up is deleted, since its arguments may be personal."""
        if isinstance(error, ServiceDown) and lane.breaker.is_open:
            # The service's fault costs the task no attempt, only its place.
            task.worker_ids.pop()
            delay_seconds = 0
        elif (
            error
            and not isinstance(error, PermanentFailure)
            and len(task.worker_ids) < MAX_ATTEMPTS
        ):
            delay_seconds = FIRST_RETRY_SECONDS * BACKOFF_FACTOR ** (len(task.worker_ids) - 1)
        else:
            self._to_delete.append(task)
            return "given_up" if error else "done"
        not_before = error.not_before if isinstance(error, TemporaryFailure) else None
        task.finished_at = now
        task.run_after = max(now + timedelta(seconds=delay_seconds), not_before or now)
        self._to_put_back.append(task)
        return "failed"


def _urgent_lines(lane: Lane, heads: Sequence[StoredTask]) -> list[Line]:
    """Empty if no urgent task can start. They have one slot more than the others."""
    lines = [task_store.due(lane.name, head.priority) for head in heads if head.priority >= URGENT]
    if not lane.breaker.is_open:
        return lines if len(lane.batches) <= lane.queue.slots else []
    # Each is tried once without waiting for a probe, since the service may be back.
    untried = (line.filter(finished_at=None) for line in lines)
    return [line for line in untried if len(lane.batches) <= 1 and line.exists()]


def _lines(lane: Lane, heads: Sequence[StoredTask]) -> list[Line]:
    if not lane.breaker.is_open:
        return [task_store.due(lane.name, head.priority) for head in heads]
    # Untried tasks first and then each in turn, so that one which always fails is not every probe.
    by_age = sorted(heads, key=lambda head: head.run_after)
    lines = [task_store.due(lane.name, head.priority) for head in by_age]
    return [
        line.filter(finished_at__isnull=is_untried)
        for is_untried in (True, False)
        for line in lines
    ]


def _log_failure(task: StoredTask, error: Exception, *, is_final: bool) -> None:
    is_expected = isinstance(error, TemporaryFailure | PermanentFailure)
    is_lost = is_final and not isinstance(error, PermanentFailure)
    level = logging.WARNING if is_expected and not is_lost else logging.ERROR
    text = "Task %s is given up: %s" if is_final else "Task %s failed, and will be retried: %s"
    logger.log(level, text, task.task_path, error, exc_info=None if is_expected else error)
