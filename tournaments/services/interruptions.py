"""Makes up for a time in which nobody could come, so that it costs nobody a game or a place."""

from dataclasses import replace
from datetime import datetime, timedelta
from math import ceil

from games.models import Outage
from games.models.outage import MAX_WAIT_MS
from runtime import timestamps
from tournaments import notifications
from tournaments.formats.results import Format, Result
from tournaments.models import Pace, State, Tournament, schedule_of
from tournaments.services import appointments, draws, lifecycle

TIME_TO_GATHER = timedelta(minutes=5)
"""For pages to reconnect, and for players to see that the site is back."""
MAX_DELAY = timedelta(milliseconds=MAX_WAIT_MS)
"""After a longer one, a tournament goes on at the same hour on another day."""
_DAY = timedelta(days=1)


def make_up_for_outages(tournament: Tournament) -> None:
    """Applies each outage once. The tournament must be locked."""
    for outage in Outage.objects.long().filter(pk__gt=tournament.last_outage_id).order_by("pk"):
        began, ended = map(timestamps.to_datetime, (outage.began, outage.ended))
        if tournament.state == State.OPEN:
            _postpone_start(tournament, ended)
        elif tournament.starts_at and tournament.starts_at < ended:
            _interrupt(tournament, began, ended)
        tournament.last_outage_id = outage.pk
        tournament.save()


def extend_deadline(tournament: Tournament, began: datetime, ended: datetime) -> datetime | None:
    """Gives the time back to an arena or a round by appointment, and returns its new deadline."""
    if tournament.pace == Pace.APPOINTMENT:
        return appointments.give_time_back(tournament, began, ended)
    if tournament.format == Format.ARENA and tournament.deadline and began < tournament.deadline:
        tournament.deadline += ended - began
        return tournament.deadline
    return None


def _postpone_start(tournament: Tournament, ended: datetime) -> None:
    planned = tournament.starts_at
    if tournament.is_on_paper:
        return
    if planned and tournament.created_at < ended and planned < ended + TIME_TO_GATHER:
        # First, so that the following weeks keep their day and hour.
        lifecycle.repeat_next_week(tournament)
        tournament.starts_at = _resumption(planned, ended)
        _announce(tournament, tournament.starts_at)


def _interrupt(tournament: Tournament, began: datetime, ended: datetime) -> None:
    if ended - began > MAX_DELAY and tournament.pace in (Pace.LIVE, Pace.APPOINTMENT):
        _play_again(tournament, ended)
    if tournament.pace == Pace.LIVE and tournament.format != Format.ARENA:
        planned = max(began, tournament.held_until or began)
        if planned < ended + TIME_TO_GATHER and _has_games_to_begin(tournament):
            tournament.held_until = _resumption(planned, ended)
            _announce(tournament, tournament.held_until)
    elif deadline := extend_deadline(tournament, began, ended):
        _announce(tournament, deadline)


def _play_again(tournament: Tournament, ended: datetime) -> None:
    """The players of the games in play have gone by now, and would lose them on time."""
    in_play = tournament.pairings.filter(result="", game__started_at__lt=ended)
    if not (pairings := draws.call_off_games(in_play, ended)):
        return
    tournament.log.create(kind="interrupted")
    if tournament.format == Format.ARENA:
        tournament.pairings.filter(pk__in=[each.pk for each in pairings]).delete()
    else:
        draws.reopen(tournament, pairings, ended)


def _has_games_to_begin(tournament: Tournament) -> bool:
    if tournament.pairings.unstarted().exists():
        return True
    schedule = schedule_of(tournament)
    decided = (each._replace(result=each.result or Result.BLUE) for each in schedule.history)
    return replace(schedule, history=tuple(decided)).has_next_round()


def _resumption(planned: datetime, ended: datetime) -> datetime:
    soonest = ended + TIME_TO_GATHER
    if ended - planned <= MAX_DELAY:
        return soonest
    return planned + _DAY * ceil((soonest - planned) / _DAY)


def _announce(tournament: Tournament, moment: datetime) -> None:
    tournament.log.create(kind="downtime", data={"moment": moment.isoformat()})
    notifications.tell_of_new_time(tournament, "downtime", moment)
