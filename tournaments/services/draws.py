"""Stores a round that has been drawn, and takes one back. Each needs the tournament locked."""

from collections.abc import Iterable, Set
from dataclasses import replace
from datetime import datetime

from django.db.models import Max, QuerySet

from games.play.locking import LockedGame, lock_games
from kropki.results import Ending
from kropki.results import Result as GameResult
from runtime import timestamps
from tournaments import notifications
from tournaments.formats.results import Meeting, Result
from tournaments.models import Pace, Pairing, Tournament, schedule_of
from tournaments.refusals import TournamentRefusal
from tournaments.services import appointments


def store(
    tournament: Tournament, meetings: list[Meeting], withdrawn: Set[int], now: datetime
) -> list[Pairing]:
    pairings = []
    for number, blue, red, result, stage, slot in meetings:
        if red is not None and withdrawn & {blue, red}:
            result = Result.by_forfeit(blue not in withdrawn, red not in withdrawn)
        columns = {"round": number, "blue_id": blue, "red_id": red, "stage": stage, "slot": slot}
        pairings.append(
            Pairing(
                tournament=tournament, result=result or "", decided_at=result and now, **columns
            )
        )
    tournament.round = meetings[-1].round
    tournament.next_round_at = tournament.held_until = None
    tournament.save()
    return Pairing.objects.bulk_create(pairings, batch_size=100)


def take_back(tournament: Tournament, pairings: QuerySet[Pairing], now: datetime) -> None:
    """Deletes pairings and aborts their games, unless a dot has been placed in one."""
    game_ids = list(pairings.exclude(game=None).values_list("game", flat=True))
    # Games before pairings, as a game that is ending locks them.
    with lock_games(game_ids, timestamps.from_datetime(now)) as games:
        rows = list(pairings.select_for_update())
        has_just_begun = any(each.game_id and each.game_id not in games for each in rows)
        if has_just_begun or any(locked.state.moves for locked in games.values()):
            raise TournamentRefusal("round-has-begun")
        undecided = [each for each in rows if not each.result]
        _abort(pairings, games.values())
    user_ids = {entry.user_id for pairing in undecided for entry in pairing.entries}
    notifications.tell(tournament, user_ids, "undrawn", key=now)
    pairings.delete()
    tournament.round = tournament.pairings.aggregate(last=Max("round"))["last"] or 0
    tournament.save()


def call_off_games(in_play: QuerySet[Pairing], now: datetime) -> list[Pairing]:
    """Aborts the games in play, and returns their pairings, which are still to be reopened."""
    game_ids = list(in_play.values_list("game", flat=True))
    with lock_games(game_ids, timestamps.from_datetime(now)) as games:
        running = {pk: locked for pk, locked in games.items() if not locked.state.is_over}
        pairings = Pairing.objects.filter(game__in=running)
        _abort(pairings, running.values())
    return list(pairings)


def reopen(tournament: Tournament, pairings: list[Pairing], now: datetime) -> None:
    """Clears their results, so that each pair gets a new game."""
    for pairing in pairings:
        pairing.tournament = tournament
        pairing.result, pairing.decided_at, pairing.game = "", None, None
        appointments.forget_time(pairing)
    tournament.next_round_at = tournament.held_until = None
    tournament.save()
    if tournament.pace == Pace.APPOINTMENT:
        appointments.add_to_round(tournament, pairings, now)


def _abort(pairings: QuerySet[Pairing], games: Iterable[LockedGame]) -> None:
    # Decided first, so that the end of a game counts as nobody's absence.
    pairings.update(result=Result.BOTH_FORFEIT)
    for locked in games:
        if not locked.state.is_over:
            locked.end(GameResult(Ending.ABORTED))


def redraw_bracket(tournament: Tournament, after_round: int, now: datetime) -> None:
    """Replaces only those of a bracket's pairings that no longer follow from the results."""
    schedule = schedule_of(tournament)
    later = tournament.pairings.filter(stage__gt=0, round__gt=after_round)
    for number in sorted(set(later.values_list("round", flat=True))):
        earlier = tuple(each for each in schedule.history if each.round < number)
        drawn = {_identity(each): each for each in replace(schedule, history=earlier).next_round()}
        rows = later.filter(round=number).values_list("blue", "red", "stage", "slot", "pk")
        stored = {row[:-1]: row[-1] for row in rows}
        if stored.keys() == drawn.keys():
            continue
        kept = [pk for identity, pk in stored.items() if identity in drawn]
        stale = later.filter(round__gte=number).exclude(pk__in=kept)
        if stale.exclude(game=None).exists():
            raise TournamentRefusal("bracket-moved-on")
        take_back(tournament, stale, now)
        if fresh := [each for identity, each in drawn.items() if identity not in stored]:
            pairings = store(tournament, fresh, schedule.withdrawn, now)
            if tournament.pace == Pace.APPOINTMENT:
                appointments.add_to_round(tournament, pairings, now)
        return


def _identity(meeting: Meeting) -> tuple[int | None, ...]:
    return meeting.blue, meeting.red, meeting.stage, meeting.slot
