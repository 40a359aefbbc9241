"""A round at real tables: its results, and the timer that the room sees."""

from datetime import datetime, timedelta
from enum import StrEnum

from django.db import transaction

from accounts.models import User
from tournaments.formats.results import Result
from tournaments.models import Pairing, State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import draws, lifecycle, organising


class TimerAction(StrEnum):
    START = "start"
    PAUSE = "pause"
    RESET = "reset"


@transaction.atomic
def set_result(
    tournament_id: str,
    organiser: User,
    pairing_id: int,
    result: str,
    shown: str | None,
    now: datetime,
) -> None:
    """Sets a result, or with an empty one clears it.

    `shown` is the result that the organiser was looking at, so that of two organisers neither
    overwrites the other unawares.
    """
    tournament = lifecycle.lock_on_paper(tournament_id, organiser)
    if tournament.state == State.CANCELLED:
        raise TournamentRefusal("event-over")
    if not (pairing := tournament.pairings.exclude(red=None).filter(pk=pairing_id).first()):
        raise TournamentRefusal("pairing-gone")
    if pairing.result == result:
        return
    if shown not in (None, pairing.result):
        raise TournamentRefusal("result-changed", pairing=str(pairing))
    if result:
        organising.correct(tournament_id, organiser, pairing_id, Result(result), now)
    else:
        _clear(tournament, organiser, pairing, now)


def _clear(tournament: Tournament, organiser: User, pairing: Pairing, now: datetime) -> None:
    later = tournament.pairings.filter(stage__gt=0, round__gt=pairing.round)
    if later.begun().exists():
        raise TournamentRefusal("bracket-moved-on")
    lifecycle.reopen(tournament)
    draws.take_back(tournament, later, now)
    change = {"before": pairing.result}
    tournament.log.create(kind="cleared", actor=organiser, pairing=pairing, data=change)
    draws.reopen(tournament, [pairing], now)


@transaction.atomic
def set_timer(
    tournament_id: str, organiser: User, action: TimerAction, minutes: int | None, now: datetime
) -> None:
    """Each action names the state that it wants, so a repeat changes nothing.

    `minutes` is the new length, for a reset or for a start from the beginning.
    """
    tournament = lifecycle.lock_on_paper(tournament_id, organiser)
    ends_at, left = tournament.timer_ends_at, tournament.timer_left
    if action is TimerAction.RESET or (ends_at is None and left is None):
        ends_at, left = None, None
        tournament.timer_minutes = minutes or tournament.timer_minutes
    if action is TimerAction.PAUSE and ends_at is not None:
        left = max(ends_at - now, timedelta())
        ends_at = None
    elif action is TimerAction.START and ends_at is None:
        whole = timedelta(minutes=tournament.timer_minutes)
        ends_at, left = now + (whole if left is None else left), None
    tournament.timer_ends_at, tournament.timer_left = ends_at, left
    tournament.revise()
