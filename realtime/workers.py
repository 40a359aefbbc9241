"""The table of workers, in which each server process writes a heartbeat."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.dispatch import Signal
from django.utils.crypto import salted_hmac

from realtime.models import Worker
from runtime import ids, timestamps

HEARTBEAT_TIMEOUT_MS = 5000
# Twice as long as PostgreSQL lets a frozen worker keep its locks.
_MAX_LOCKED_SILENCE_MS = 30_000

before_beat = Signal()
"""Sent first in a heartbeat's transaction. A listener's database error fails the heartbeat."""

gaps_found = Signal()
"""Sent inside a heartbeat's transaction, with the `gaps` to record. Two may report the same one."""


class Gap(NamedTuple):
    """A time in which the site could not serve some things, named by their ids, or None for all."""

    began: int
    ended: int
    ids: frozenset[str] | None = None


class Status(NamedTuple):
    """What a worker says of itself in a heartbeat."""

    name: str
    judged_until: int | None = None
    """When its oldest command in hand arrived, or when it had none. None is now."""
    visitors: Sequence[object] | None = None
    """None if Redis has them, or if no other worker needs them."""
    gaps: Sequence[Gap] = ()
    """Those that only this worker has noticed."""


class Peer(NamedTuple):
    name: str
    seen_at: int
    queue_ms: int
    visitors: list[list[Any]] | None


class Cluster(NamedTuple):
    """What a heartbeat learns."""

    peers: list[Peer]
    """The other workers that are up."""
    lost: list[Peer]
    """Workers that fell silent while others went on. Only one heartbeat is told of each."""
    seen_at: int
    judged_until: int
    """Every command that reached any worker before this moment has been judged."""
    is_leader: bool


@transaction.atomic
def beat(status: Status, now: int | None = None, max_gap_ms: int = HEARTBEAT_TIMEOUT_MS) -> Cluster:
    """Records that a worker is up, and a gap if none has been for longer than `max_gap_ms`."""
    before_beat.send(Worker)
    rows = Worker.objects.order_by("seen_at").values_list("pk", *Peer._fields)
    heartbeats = {pk: Peer(*columns) for pk, *columns in rows}
    now = timestamps.now_ms() if now is None else now
    # One from the future was written before the system's clock was set back.
    past = [each for each in heartbeats.values() if each.seen_at <= now + HEARTBEAT_TIMEOUT_MS]
    gaps = list(status.gaps)
    if was_down := bool(past) and now - past[-1].seen_at > max_gap_ms:
        gaps.append(Gap(past[-1].seen_at, now))
    if gaps:
        gaps_found.send(Worker, gaps=gaps)

    latest = {each.name: each for each in past if each.name != status.name}
    peers = [each for each in latest.values() if now - each.seen_at <= HEARTBEAT_TIMEOUT_MS]
    if was_down:
        peers = []
    is_leader = all(status.name < each.name for each in peers)
    # The leader alone removes the silent, so that it gives their players time before it sweeps.
    alive = {each.name for each in peers}
    deleted = _delete_unless_locked(
        [
            pk
            for pk, each in heartbeats.items()
            if each.name == status.name or (is_leader and each.name not in alive)
        ]
    )
    lost = [heartbeats[pk] for pk in deleted if heartbeats[pk] in latest.values()]
    queue_ms = max(0, now - (status.judged_until or now))
    Worker.objects.create(
        id=ids.new_id(),
        name=status.name,
        seen_at=now,
        queue_ms=queue_ms,
        set_up=_configuration_digest(),
        visitors=status.visitors,
    )
    # One that froze during a heartbeat has its row locked, so it cannot be reported as lost yet.
    frozen = [
        each
        for each in latest.values()
        if is_leader and each not in lost and now - each.seen_at < _MAX_LOCKED_SILENCE_MS
    ]
    awaited = [*peers, *frozen]
    judged_until = min([now - queue_ms, *(each.seen_at - each.queue_ms for each in awaited)])
    return Cluster(peers, [] if was_down else lost, now, judged_until, is_leader)


def _delete_unless_locked(row_ids: list[str]) -> list[str]:
    rows = Worker.objects.select_for_update(skip_locked=True).filter(pk__in=row_ids)
    free = list(rows.values_list("pk", flat=True))
    Worker.objects.filter(pk__in=free).delete()
    return free


def last_incompatible_heartbeat() -> int:
    """Returns the time of the latest heartbeat of a worker that this one cannot run beside.

    Without Redis, that is any worker.
    """
    workers = Worker.objects.all()
    if settings.REDIS_URL:
        workers = workers.exclude(set_up=_configuration_digest())
    # One from the future was written before the system's clock was set back.
    workers = workers.filter(seen_at__lte=timestamps.now_ms() + HEARTBEAT_TIMEOUT_MS)
    return max(workers.values_list("seen_at", flat=True), default=0)


def _configuration_digest() -> str:
    return salted_hmac("worker", str(bool(settings.REDIS_URL)), algorithm="sha256").hexdigest()[:16]
