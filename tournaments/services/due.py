"""Finds the tournaments that have a step to take, with no lock and no query for any one of them."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import (
    DurationField,
    Exists,
    F,
    IntegerField,
    Min,
    Model,
    OuterRef,
    Q,
    QuerySet,
)
from django.db.models.expressions import Combinable, ExpressionWrapper
from django.db.models.functions import Cast
from django.db.models.lookups import GreaterThan

from games.models import Outage
from tournaments.formats.results import Format
from tournaments.models import UNFINISHED, Pace, Pairing, State, StoredTally, Tournament
from tournaments.presence import Presence
from tournaments.services import appointments, arenas, other_games

_BREAK = ExpressionWrapper(
    Cast("break_seconds", IntegerField()) * timedelta(seconds=1), DurationField()
)


def due_tournaments(now: datetime, presence: Presence) -> dict[str, tuple[str, str]]:
    """Maps their ids, by their start, to their state and pace."""
    awaits_last_season = Q(format=Format.LEAGUE, previous__state__in=UNFINISHED)
    was_down = Exists(Outage.objects.long().filter(pk__gt=OuterRef("last_outage_id")))
    # On paper the only step is a draw that an organiser has asked for.
    on_paper = Q(pace=Pace.PAPER)
    due = (
        Q(~on_paper, ~awaits_last_season, state=State.OPEN, starts_at__lte=now)
        | Q(~on_paper, _has_work(now, presence), ~Q(held_until__gt=now), state=State.RUNNING)
        | Q(on_paper, state=State.RUNNING, next_round_at__isnull=False)
        | Q(was_down)
    )
    found = Tournament.objects.filter(due, state__in=UNFINISHED).order_by("starts_at")
    return {pk: (state, pace) for pk, state, pace in found.values_list("pk", "state", "pace")}


def _has_work(now: datetime, presence: Presence) -> Q:
    undecided = Pairing.objects.filter(tournament=OuterRef("pk"), result="")
    unstarted = undecided.unstarted()
    # A wait of more than the break means that the system's clock was set back.
    is_in_break = Q(next_round_at__gt=now, next_round_at__lte=now + _BREAK)
    is_arena, by_appointment = Q(format=Format.ARENA), Q(pace=Pace.APPOINTMENT)
    has_waited = Pairing.objects.unstarted().exclude(waiting_since=None)
    may_start = unstarted.exclude(pk__in=other_games.held_up(has_waited, now))
    attended = unstarted.filter(
        pk__in=appointments.pairing_ids_in(presence), is_agreed=True, proposed_time__lte=now
    )
    return (
        Q(~is_arena & ~is_in_break | is_arena & Q(deadline__lte=now), ~Exists(undecided))
        | Q(pk__in=arenas.waiting(Tournament.objects.all(), now, presence))
        | Q(~by_appointment, Exists(may_start))
        | Q(by_appointment, Q(deadline__lte=now) | Q(remind_at__lte=now), Exists(unstarted))
        | Q(by_appointment, Exists(attended))
    )


def next_due_time(now: datetime) -> datetime | None:
    """The soonest moment at which a step falls due though nothing else happens."""
    unfinished = Tournament.objects.filter(state__in=UNFINISHED)
    waiting = Pairing.objects.unstarted().filter(tournament__in=unfinished)
    just_free = StoredTally.objects.filter(free_since__gt=now - arenas.REPEAT_AFTER)
    own_times = "starts_at", "next_round_at", "held_until", "remind_at", "deadline"
    moments = [
        *_soonest(unfinished, now, *map(F, own_times)),
        *_soonest(waiting, now, F("proposed_time"), F("waiting_since") + other_games.MAX_WAIT),
        *_soonest(just_free, now, F("free_since") + arenas.REPEAT_AFTER),
    ]
    return min(filter(None, moments), default=None)


def _soonest(rows: QuerySet[Model], now: datetime, *times: Combinable) -> Iterable[datetime | None]:
    soonest = (Min(each, filter=GreaterThan(each, now)) for each in times)
    return rows.aggregate(**{f"at_{index}": each for index, each in enumerate(soonest)}).values()
