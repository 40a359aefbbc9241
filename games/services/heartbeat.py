"""Each worker's sign of life. It tells who is connected, and for how long the site was down."""

from dataclasses import replace
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac

from games.models import Game, Seat, Worker
from games.services.table import locked_table

LONGEST_SILENCE = 5000
TIME_TO_RECONNECT = 20_000


class Visitor(NamedTuple):
    user_id: int | None
    game_id: str | None = None
    colour: str | None = None
    nick: str | None = None
    waits_for: str | None = None
    """The setting that a waiting page shows."""


class Attendance(NamedTuple):
    visitors: list[Visitor]
    away_since: dict[tuple[str, str], int]
    """By game and colour."""


def beat(
    worker_id: str, visitors: list[Visitor], now: int, tolerance: int = LONGEST_SILENCE
) -> Attendance:
    """Records that a worker is up, and returns who is connected to any.

    If none has been up for longer than `tolerance`, running games first get the time back.
    """
    with transaction.atomic():
        # Locked, so that of the workers that come back together only the first sees the gap.
        workers = list(Worker.objects.select_for_update().order_by("pk"))
        gap = now - max((worker.seen_at for worker in workers), default=now)
        if gap > tolerance:
            _give_time(gap + TIME_TO_RECONNECT, now)
        silence = min(tolerance, LONGEST_SILENCE)
        others = [each for each in workers if each.pk != worker_id]
        if gone := [each.pk for each in others if now - each.seen_at > silence]:
            Worker.objects.filter(pk__in=gone).delete()
        # A beat that was held up may come after a later one, and must not open the gap again.
        latest = max([now, *(each.seen_at for each in workers if each.pk == worker_id)])
        Worker(worker_id, latest, _set_up(), visitors).save()
    elsewhere = (seen for each in others if each.pk not in gone for seen in each.visitors)
    everyone = visitors + [Visitor(*seen) for seen in elsewhere]
    return Attendance(everyone, _mark_absences(everyone, now))


def _mark_absences(visitors: list[Visitor], now: int) -> dict[tuple[str, str], int]:
    here = {(visitor.game_id, visitor.colour) for visitor in visitors}
    seats = Seat.objects.filter(ended_at=None, user__isnull=False)
    away_since, changes = {}, dict[int | None, list[int]]()
    for pk, game_id, colour, stored in seats.values_list("pk", "game", "colour", "away_since"):
        since = None if (game_id, colour) in here else stored or now
        if since != stored:
            changes.setdefault(since, []).append(pk)
        if since:
            away_since[game_id, colour] = since
    for since, changed in changes.items():
        # A seat that is locked is having its game ended, and waiting for it could deadlock.
        with transaction.atomic():
            free = Seat.objects.select_for_update(skip_locked=True).filter(pk__in=changed)
            Seat.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(
                away_since=since
            )
    return away_since


def mark_return(game_id: str, colour: str) -> None:
    """At once, since a win could be claimed before the next beat."""
    Seat.objects.filter(game=game_id, colour=colour).update(away_since=None)


def present_user_ids(now: int) -> set[int]:
    workers = Worker.objects.filter(seen_at__gte=now - LONGEST_SILENCE)
    visitors = (Visitor(*seen) for worker in workers for seen in worker.visitors)
    return {visitor.user_id for visitor in visitors if visitor.user_id}


def last_beat_of_misfits() -> int:
    """Of the workers that this one cannot work beside. Without Redis, that is all of them."""
    workers = (
        Worker.objects.exclude(set_up=_set_up()) if settings.REDIS_URL else Worker.objects.all()
    )
    return max(workers.values_list("seen_at", flat=True), default=0)


def _set_up() -> str:
    return salted_hmac("worker", str(bool(settings.REDIS_URL)), algorithm="sha256").hexdigest()[:16]


def _give_time(amount: int, now: int) -> None:
    Seat.objects.filter(ended_at=None).update(away_since=None)
    for game_id in list(Game.objects.running().values_list("pk", flat=True)):
        with locked_table(game_id, now) as table:
            state = table.state
            if state.deadline is not None:
                clock, deadline = state.clock.postponed(amount), state.deadline + amount
                later = replace(state, clock=clock, deadline=deadline)
                table.record({"kind": "downtime", "time_given": amount}, later)
