"""Moves tournaments on. Every step can be repeated, and taken by two workers at once."""

import logging
import time
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import replace
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, Min, Model, OuterRef, Q, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.lookups import GreaterThan
from django.utils import timezone

from accounts.models import User
from games.lobby.start import start_game
from games.models import Outage
from games.models.game import TournamentRound
from kropki.colours import ByColour
from runtime import database, page_slots, timestamps
from runtime.process_pool import ProcessPool
from tournaments import changes, notifications
from tournaments.formats import arena
from tournaments.formats.results import Format, Meeting, Result
from tournaments.formats.schedule import Schedule
from tournaments.models import UNFINISHED, Entry, Pace, Pairing, State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import appointments, draws, interruptions, lifecycle, other_games, results

logger = logging.getLogger(__name__)

Presence = Mapping[str, Set[int]]
"""The ids of the users who are in each room."""

# A larger Swiss is paired in a child process, since it would hold the interpreter.
_MAX_PAIRED_HERE = 40
_PAIRING_TIMEOUT_SECONDS = 120
_GAMES_AT_ONCE = 25
_PAUSE_FACTOR = 3
# While others are playing, two who have just met in an arena wait this long for another opponent.
REPEAT_AFTER = timedelta(seconds=10)

_pool = ProcessPool(1, name="pairings")
BOTS = "bots"
"""In a `Presence`, the bots that are online. They are at every arena that they have joined."""


def due_tournaments(now: datetime, presence: Presence) -> list[str]:
    """The ids of those in which something may be to do."""
    undecided = Pairing.objects.filter(tournament=OuterRef("pk"), result="")
    unstarted = undecided.filter(game=None)
    attended = unstarted.filter(pk__in=appointments.pairing_ids_in(presence))
    has_work = (
        ~Exists(undecided)
        | Q(format=Format.ARENA)
        | Q(Exists(unstarted))
        & (~Q(pace=Pace.APPOINTMENT) | Q(deadline__lte=now) | Q(remind_at__lte=now))
        | Q(Exists(attended))
    )
    was_down = Exists(Outage.objects.long().filter(pk__gt=OuterRef("last_outage_id")))
    due = (
        Q(state=State.OPEN, starts_at__lte=now)
        | Q(has_work, ~Q(held_until__gt=now), state=State.RUNNING)
        | Q(was_down, state__in=UNFINISHED)
    )
    return list(Tournament.objects.filter(due).values_list("pk", flat=True))


def next_due_time(now: datetime) -> datetime | None:
    """The soonest moment at which a step falls due though nothing else happens."""
    unfinished = Tournament.objects.filter(state__in=UNFINISHED)
    waiting = Pairing.objects.unstarted().filter(tournament__in=unfinished)
    in_arenas = Pairing.objects.filter(tournament__in=unfinished.filter(format=Format.ARENA))
    own_times = "starts_at", "next_round_at", "held_until", "remind_at", "deadline"
    moments = [
        *_soonest(unfinished, now, *map(F, own_times)),
        *_soonest(waiting, now, F("proposed_time"), F("waiting_since") + other_games.MAX_WAIT),
        *_soonest(in_arenas, now, F("decided_at") + REPEAT_AFTER),
    ]
    return min(filter(None, moments), default=None)


def _soonest(rows: QuerySet[Model], now: datetime, *times: Combinable) -> Iterable[datetime | None]:
    soonest = (Min(each, filter=GreaterThan(each, now)) for each in times)
    return rows.aggregate(**{f"at_{index}": each for index, each in enumerate(soonest)}).values()


def advance_each(tournament_ids: list[str], presence: Presence) -> None:
    for tournament_id in tournament_ids:
        try:
            advance(tournament_id, timezone.now(), presence)
        except database.UNAVAILABLE:
            raise
        except Exception:
            logger.exception("Tournament %s could not be moved on", tournament_id)


def advance(tournament_id: str, now: datetime, presence: Presence) -> None:
    """Takes the steps that are due. Call it outside any transaction, as it may wait for a child."""
    began = timezone.now()
    while schedule := _settle(tournament_id, now, presence):
        is_large = schedule.format is Format.SWISS and len(schedule.seeds) > _MAX_PAIRED_HERE
        meetings = (
            _pool.call(schedule.next_round, seconds=_PAIRING_TIMEOUT_SECONDS)
            if is_large
            else schedule.next_round()
        )
        _open_round(tournament_id, schedule, meetings, now)
    pause_seconds = 0.0
    for pairing_id in _ready_to_start(tournament_id, now, presence):
        # One at a time, with room between them for the moves of games that have begun.
        page_slots.sleep(pause_seconds)
        cpu_seconds = time.thread_time()
        _start_game(pairing_id, lambda: now + (timezone.now() - began))
        pause_seconds = _PAUSE_FACTOR * (time.thread_time() - cpu_seconds)


@transaction.atomic
def _settle(tournament_id: str, now: datetime, presence: Presence) -> Schedule | None:
    """Applies the start, deadlines and breaks. Returns the schedule if a round is to be drawn."""
    tournament = lifecycle.lock(tournament_id)
    if not tournament.is_over:
        interruptions.make_up_for_outages(tournament)
    is_due = tournament.state == State.OPEN and tournament.starts_at and tournament.starts_at <= now
    if is_due and not tournament.awaits_last_season:
        try:
            lifecycle.begin(tournament, now)
        except TournamentRefusal:
            lifecycle.cancel(tournament, now, "too-few")
    if tournament.state != State.RUNNING or tournament.is_held(now):
        return None
    if tournament.format == Format.ARENA:
        _run_arena(tournament, now, {*presence.get(tournament.room, ()), *presence.get(BOTS, ())})
        return None
    if tournament.pace == Pace.APPOINTMENT:
        appointments.apply_deadline(tournament, now)
    if tournament.pairings.filter(result="").exists():
        return None
    return _schedule_after_break(tournament, now)


def _schedule_after_break(tournament: Tournament, now: datetime) -> Schedule | None:
    pause = timedelta(seconds=tournament.break_seconds if tournament.pace == Pace.LIVE else 0)
    # A wait of more than the break means that the system's clock was set back.
    if tournament.next_round_at and now < tournament.next_round_at <= now + pause:
        return None
    schedule = tournament.schedule()
    was_played = tournament.pairings.filter(round=tournament.round, game__isnull=False).exists()
    has_rested = tournament.next_round_at or tournament.held_until
    if pause and was_played and not has_rested and schedule.has_next_round():
        tournament.next_round_at = now + pause
        tournament.save()
        return None
    return schedule


@transaction.atomic
def _open_round(
    tournament_id: str, schedule: Schedule, meetings: list[Meeting], now: datetime
) -> None:
    tournament = lifecycle.lock(tournament_id)
    # Another worker has drawn it, or a player or a result has changed since.
    is_due = tournament.state == State.RUNNING and not tournament.is_held(now)
    if not is_due or tournament.schedule() != schedule:
        return
    if not meetings:
        lifecycle.finish(tournament, now)
        return
    # Correspondence games take months, so all that tables pair are played side by side.
    while tournament.pace == Pace.CORRESPONDENCE and meetings[-1].round < schedule.fixed_rounds:
        meetings = meetings + replace(schedule, history=tuple(meetings)).next_round()
    pairings = draws.store(tournament, meetings, schedule.withdrawn, now)
    if tournament.pace == Pace.APPOINTMENT:
        appointments.open_round(tournament, pairings, now)
    lifecycle.answer_requests(tournament)


def _run_arena(tournament: Tournament, now: datetime, present: Set[int]) -> None:
    playing = list(tournament.pairings.filter(result="").values_list("blue", "red"))
    if tournament.deadline and now >= tournament.deadline:
        # The games in play are finished first, and count.
        if not playing:
            lifecycle.finish(tournament, now)
        return
    busy = {entry_id for pair in playing for entry_id in pair}
    active = tournament.entries.filter(status=Entry.Status.ACTIVE).order_by("seed")
    idle = active.exclude(user__in=other_games.busy_user_ids()).values_list("pk", "user")
    free = [pk for pk, user_id in idle if user_id in present and pk not in busy]
    if len(free) < 2:
        return
    ends = tournament.pairings.order_by("round").values_list("blue", "red", "decided_at")
    free_since = {entry_id: at for blue, red, at in ends if at for entry_id in (blue, red)}
    free.sort(key=lambda pk: free_since.get(pk, tournament.created_at))
    may_repeat = [
        pk for pk in free if not playing or abs(now - free_since.get(pk, now)) >= REPEAT_AFTER
    ]
    history = tournament.schedule().history
    if meetings := arena.pair(free, history, tournament.round + 1, may_repeat):
        draws.store(tournament, meetings, set(), now)


def _ready_to_start(tournament_id: str, now: datetime, presence: Presence) -> list[int]:
    running = Pairing.objects.filter(tournament=tournament_id, tournament__state=State.RUNNING)
    unstarted = running.unstarted().exclude(tournament__held_until__gt=now)
    attended = appointments.both_have_come(unstarted, now, presence)
    due = unstarted.filter(Q(pk__in=attended) | ~Q(tournament__pace=Pace.APPOINTMENT))
    waiting = other_games.held_up(due, now)
    if waiting.filter(waiting_since=None).exists():
        waiting.filter(waiting_since=None).update(waiting_since=now)
        changes.announce(tournament_id)
    free = due.exclude(pk__in=waiting).order_by("pk")
    return list(free.values_list("pk", flat=True)[:_GAMES_AT_ONCE])


@transaction.atomic
def _start_game(pairing_id: int, clock: Callable[[], datetime]) -> None:
    own = Pairing.objects.filter(pk=pairing_id)
    # Locked, so that no other game of theirs begins meanwhile.
    User.objects.lock(*filter(None, own.values_list("blue__user", "red__user").first() or ()))
    if other_games.held_up(own, clock()).exists():
        return
    locked = own.unstarted().select_for_update(of=["self"])
    pairing = locked.select_related("tournament", "blue__user", "red__user").first()
    if pairing is None:
        return
    # Read last, or a stall or a step of the system's clock would come off the first move's time.
    tournament, now = pairing.tournament, clock()
    blue, red = (None if entry.is_gone else entry.user for entry in pairing.entries)
    if not (blue and red):
        results.record(pairing, Result.by_forfeit(bool(blue), bool(red)), now)
        return
    pairing.game = start_game(
        tournament.options,
        tournament.time_control,
        ByColour(blue, red),
        timestamps.from_datetime(now),
        is_private=tournament.is_private,
        is_rated=tournament.is_rated,
        starting_position=tournament.starting_position,
        tournament=TournamentRound(
            tournament.pk, str(tournament), pairing.round, tournament.forbids_vacations
        ),
    )
    pairing.save(update_fields=["game"])
    due = pairing.game.deadline
    notifications.tell_pair(pairing, "game", timestamps.to_datetime(due) if due else None)
