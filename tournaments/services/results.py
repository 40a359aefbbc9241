"""Stores each pairing's result, and withdraws whoever keeps staying away."""

from datetime import datetime

from django.db.models import Q

from accounts.models import User
from games.models import Game, Source
from games.play.state import State as GameState
from kropki import Colour
from kropki.results import Result as GameResult
from runtime import timestamps
from tournaments import changes, notifications
from tournaments.formats.results import Format, Meeting, Result
from tournaments.models import Entry, Pairing, Tournament
from tournaments.models.pairing import PairingQuerySet
from tournaments.services import tallies

MAX_NO_SHOWS = 2
_PLAYED = {Colour.BLUE: Result.BLUE, Colour.RED: Result.RED, None: Result.DRAW}


def on_game_ended(
    game: Game, state: GameState, result: GameResult, ended_at: datetime, **signal: object
) -> None:
    if game.source == Source.TOURNAMENT:
        # It has none if its tournament was deleted with a class.
        for pairing in (
            Pairing.objects.with_entries().select_related("tournament").filter(game=game)
        ):
            record(pairing, _result_of(game, state, result, ended_at), ended_at)
    elif not game.is_correspondence:
        # A tournament's game may have been waiting for one of its players.
        changes.STEP_DUE.publish()


def record(pairing: Pairing, result: Result, now: datetime) -> None:
    """Decides a pairing, unless something else has just done so."""
    if not Pairing.objects.filter(pk=pairing.pk, result="").update(result=result, decided_at=now):
        return
    changes.announce(pairing.tournament_id)
    meeting = Meeting(pairing.round, pairing.blue_id, pairing.red_id, result)
    if pairing.tournament.format == Format.ARENA:
        tallies.add(meeting, now)
    for entry in pairing.entries:
        if meeting.is_forfeited_by(entry.pk) and not entry.is_gone:
            _note_no_show(pairing.tournament, entry, now)


def withdraw(entry: Entry, status: Entry.Status, now: datetime) -> None:
    """Takes a player out. A game that has begun is played on, and the others are forfeited."""
    Entry.objects.filter(pk=entry.pk).update(status=status)
    changes.announce(entry.tournament_id)
    if entry.tournament.is_on_paper:
        # Only the organiser knows whether this round's game was played.
        return
    unplayed = _pairings_of(entry).unstarted().select_for_update()
    for pairing in unplayed:
        record(pairing, Result.by_forfeit(*(not each.is_gone for each in pairing.entries)), now)


def excuse_no_shows(tournament: Tournament, organiser: User) -> None:
    """Takes back the withdrawals whose forfeits have been deleted."""
    causes = tournament.log.filter(kind__in=("no-shows", "left")).order_by("pk")
    for entry in tournament.entries.filter(status=Entry.Status.WITHDRAWN, user__is_banned=False):
        last_cause = causes.filter(**entry.log_subject).values_list("kind", flat=True).last()
        if last_cause == "no-shows" and not _keeps_staying_away(entry):
            Entry.objects.filter(pk=entry.pk).update(status=Entry.Status.ACTIVE)
            tournament.log.create(kind="reinstated", actor=organiser, **entry.log_subject)
            notifications.tell(tournament, [entry.user_id], "reinstated", key=tournament.round)


def _keeps_staying_away(entry: Entry) -> bool:
    decided = _pairings_of(entry).exclude(result="").exclude(red=None)
    if entry.reinstated_at:
        decided = decided.filter(decided_at__gt=entry.reinstated_at)
    latest = decided.order_by("-decided_at", "-round")[:MAX_NO_SHOWS]
    met = [Meeting(each.round, each.blue_id, each.red_id, Result(each.result)) for each in latest]
    return sum(each.is_forfeited_by(entry.pk) for each in met) == MAX_NO_SHOWS


def _note_no_show(tournament: Tournament, entry: Entry, now: datetime) -> None:
    if _keeps_staying_away(entry):
        withdraw(entry, Entry.Status.WITHDRAWN, now)
        tournament.log.create(kind="no-shows", **entry.log_subject)
        notifications.tell(tournament, [entry.user_id], "no-shows")
    elif tournament.format == Format.ARENA:
        # Or a tab that was left open would waste another opponent's time.
        active = Entry.objects.filter(pk=entry.pk, status=Entry.Status.ACTIVE)
        active.update(status=Entry.Status.PAUSED)


def _pairings_of(entry: Entry) -> PairingQuerySet:
    return Pairing.objects.filter(Q(blue=entry) | Q(red=entry))


def _result_of(game: Game, state: GameState, result: GameResult, ended_at: datetime) -> Result:
    if not game.is_unplayed:
        return _PLAYED[result.winner]
    if result.winner is None:
        return Result.BOTH_FORFEIT
    # Until the first move's time is up, a winner who is not at the table is not late.
    is_overdue = state.deadline is not None and state.deadline <= timestamps.from_datetime(ended_at)
    was_away = game.sides.of(result.winner).away_since is not None
    winner_came = result.winner in state.movers or not (is_overdue and was_away)
    return Result.by_forfeit(*(winner_came and colour is result.winner for colour in Colour))
