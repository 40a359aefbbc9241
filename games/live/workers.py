"""The table of workers, in which each server process writes a heartbeat."""

from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac

from games.models import Worker
from games.play import downtime
from games.play.presence import HEARTBEAT_TIMEOUT_MS, AwaySince, Visitor, update_absences


class Cluster(NamedTuple):
    """What a heartbeat learns of all the workers that are up, its own among them."""

    worker_ids: list[str]
    visitors: list[Visitor]
    away_since: AwaySince


def beat(
    worker_id: str, visitors: list[Visitor], now: int, max_gap_ms: int = HEARTBEAT_TIMEOUT_MS
) -> Cluster:
    """Records that a worker is up, with who is connected to it.

    If none has been up for longer than `max_gap_ms`, running games first get the time back.
    """
    with transaction.atomic():
        # Locked, so that of the workers that come back together only the first sees the gap.
        workers = list(Worker.objects.select_for_update().order_by("pk"))
        gap = now - max((worker.seen_at for worker in workers), default=now)
        if gap > max_gap_ms:
            downtime.refund(gap, now)
        timeout = min(max_gap_ms, HEARTBEAT_TIMEOUT_MS)
        others = [each for each in workers if each.pk != worker_id]
        if dead := [each.pk for each in others if now - each.seen_at > timeout]:
            Worker.objects.filter(pk__in=dead).delete()
        # A beat that was held up may come after a later one, and must not open the gap again.
        latest = max([now, *(each.seen_at for each in workers if each.pk == worker_id)])
        Worker(worker_id, latest, _configuration_digest(), visitors).save()
    alive = [each for each in others if each.pk not in dead]
    everyone = visitors + [Visitor(*stored) for each in alive for stored in each.visitors]
    worker_ids = [worker_id, *(each.pk for each in alive)]
    return Cluster(worker_ids, everyone, update_absences(everyone, now))


def last_incompatible_heartbeat() -> int:
    """Returns the time of the latest heartbeat of a worker that this one cannot run beside.

    Without Redis, that is any worker.
    """
    workers = Worker.objects.all()
    if settings.REDIS_URL:
        workers = workers.exclude(set_up=_configuration_digest())
    return max(workers.values_list("seen_at", flat=True), default=0)


def _configuration_digest() -> str:
    return salted_hmac("worker", str(bool(settings.REDIS_URL)), algorithm="sha256").hexdigest()[:16]
