"""Moves tournaments on. Every step can be repeated, and taken by two workers at once."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from django.db import transaction
from django.utils import timezone

from runtime.process_pool import ProcessPool
from tournaments.formats.results import Format, Meeting
from tournaments.formats.schedule import Schedule
from tournaments.models import Pace, State, Tournament, schedule_of
from tournaments.presence import Presence
from tournaments.refusals import TournamentRefusal
from tournaments.services import appointments, arenas, draws, interruptions, lifecycle, starts

T = TypeVar("T")

# A larger Swiss is paired in a child process, since it would hold the interpreter.
_MAX_PAIRED_HERE = 40
_PAIRING_TIMEOUT_SECONDS = 120

_pool = ProcessPool(1, name="pairings")


class Threads:
    """Runs the steps that use the database. Unless a subclass knows better, in the caller's."""

    def read(self, step: Callable[[], T]) -> T:
        return step()

    def write(self, step: Callable[[], T]) -> T:
        return step()


_OWN_THREAD = Threads()


def advance(
    tournament_id: str, now: datetime, presence: Presence, threads: Threads = _OWN_THREAD
) -> None:
    """Takes the steps that are due. Call it outside any transaction, as it may wait for a child."""
    began = timezone.now()
    draw(tournament_id, now, threads)
    if presence and (meetings := threads.read(partial(arenas.draw, tournament_id, now, presence))):
        threads.write(partial(arenas.store, tournament_id, meetings, now))

    def clock() -> datetime:
        return now + (timezone.now() - began)

    while threads.write(partial(starts.start_batch, tournament_id, now, presence, clock)):
        pass


def draw(tournament_id: str, now: datetime, threads: Threads = _OWN_THREAD) -> None:
    """Draws the rounds that are due, with no lock held, or finishes the tournament."""
    while schedule := threads.write(partial(_settle, tournament_id, now)):
        is_large = schedule.format is Format.SWISS and len(schedule.seeds) > _MAX_PAIRED_HERE
        meetings = (
            _pool.call(schedule.next_round, seconds=_PAIRING_TIMEOUT_SECONDS)
            if is_large
            else schedule.next_round()
        )
        if threads.write(partial(_open_round, tournament_id, schedule, meetings, now)):
            return


@transaction.atomic
def _settle(tournament_id: str, now: datetime) -> Schedule | None:
    """Applies the start, deadlines and breaks. Returns the schedule if a round is to be drawn."""
    tournament = lifecycle.lock(tournament_id)
    if not tournament.is_over:
        interruptions.make_up_for_outages(tournament)
    is_due = tournament.state == State.OPEN and tournament.starts_at and tournament.starts_at <= now
    if is_due and not (tournament.is_on_paper or tournament.awaits_last_season):
        try:
            lifecycle.begin(tournament, now)
        except TournamentRefusal:
            lifecycle.cancel(tournament, now, "too-few")
    if tournament.state != State.RUNNING or tournament.is_held(now):
        return None
    if tournament.pace == Pace.APPOINTMENT:
        appointments.apply_deadline(tournament, now)
    is_arena = tournament.format == Format.ARENA
    if is_arena and now < (tournament.deadline or now):
        return None
    # An arena's games in play are finished first too, and count.
    if tournament.pairings.filter(result="").exists():
        return None
    if is_arena:
        lifecycle.finish(tournament, now)
        return None
    if tournament.is_on_paper and not tournament.next_round_at:
        lifecycle.finish_on_paper(tournament, now)
        return None
    return _schedule_after_break(tournament, now)


def _schedule_after_break(tournament: Tournament, now: datetime) -> Schedule | None:
    pause = timedelta(seconds=tournament.break_seconds if tournament.pace == Pace.LIVE else 0)
    # A wait of more than the break means that the system's clock was set back.
    if tournament.next_round_at and now < tournament.next_round_at <= now + pause:
        return None
    schedule = schedule_of(tournament)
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
) -> bool:
    """Returns whether there is nothing more to draw for now."""
    tournament = lifecycle.lock(tournament_id)
    # Another worker has drawn it, or a player or a result has changed since.
    is_due = tournament.state == State.RUNNING and not tournament.is_held(now)
    if not is_due or schedule_of(tournament) != schedule:
        return False
    if not meetings:
        lifecycle.finish(tournament, now)
        return True
    # Correspondence games take months, so all that tables pair are played side by side.
    while tournament.pace == Pace.CORRESPONDENCE and meetings[-1].round < schedule.fixed_rounds:
        meetings = meetings + replace(schedule, history=tuple(meetings)).next_round()
    tournament.timer_ends_at = tournament.timer_left = None
    pairings = draws.store(tournament, meetings, schedule.withdrawn, now)
    has_games = not all(pairing.result for pairing in pairings)
    if has_games and tournament.checks_pairings:
        draws.hold(tournament, now)
    if tournament.pace == Pace.APPOINTMENT:
        appointments.open_round(tournament, pairings, now)
    lifecycle.answer_requests(tournament)
    return has_games
