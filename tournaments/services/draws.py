"""Stores a round that has been drawn, and takes one back. Each needs the tournament locked."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count

from django.db.models import Max, QuerySet

from games.play.locking import LockedGame, lock_games
from kropki.results import Ending
from kropki.results import Result as GameResult
from runtime import timestamps
from tournaments import notifications
from tournaments.formats.results import Format, Meeting, Result
from tournaments.models import Pace, Pairing, Tournament, schedule_of
from tournaments.models.pairing import PairingQuerySet
from tournaments.refusals import TournamentRefusal
from tournaments.services import appointments

HOLDS = {Pace.LIVE: timedelta(minutes=10), Pace.CORRESPONDENCE: timedelta(days=1)}
"""Time to put things right, after which the tournament goes on even if its organiser has gone."""


def store(
    tournament: Tournament, meetings: list[Meeting], withdrawn: Set[int], now: datetime
) -> list[Pairing]:
    tournament.round = meetings[-1].round
    tournament.next_round_at = tournament.held_until = None
    tournament.save()
    return add(tournament, meetings, withdrawn, now)


def add(
    tournament: Tournament, meetings: list[Meeting], withdrawn: Set[int], now: datetime
) -> list[Pairing]:
    """Stores the meetings at the lowest free tables, and leaves the tournament's own row alone."""
    pairings, tables = [], _free_tables(tournament, {each.round for each in meetings})
    for number, blue, red, result, stage, slot in meetings:
        if red is not None and withdrawn & {blue, red}:
            result = Result.by_forfeit(blue not in withdrawn, red not in withdrawn)
        columns = {"round": number, "blue_id": blue, "red_id": red, "stage": stage, "slot": slot}
        if red is not None and tables:
            columns["table"] = next(tables[number])
        pairings.append(
            Pairing(
                tournament=tournament, result=result or "", decided_at=result and now, **columns
            )
        )
    return Pairing.objects.bulk_create(pairings, batch_size=100)


def _free_tables(tournament: Tournament, rounds: Set[int]) -> dict[int, Iterator[int]]:
    if tournament.format == Format.ARENA:
        return {}
    taken = set(tournament.pairings.filter(round__in=rounds).values_list("round", "table"))

    def free_in(number: int) -> Iterator[int]:
        return (table for table in count(1) if (number, table) not in taken)

    return {number: free_in(number) for number in rounds}


def hold(tournament: Tournament, now: datetime) -> None:
    """Keeps the next draw and the games waiting. On paper they wait for an organiser anyway."""
    if not tournament.is_on_paper:
        tournament.held_until = now + HOLDS.get(Pace(tournament.pace), HOLDS[Pace.CORRESPONDENCE])
    tournament.save()


def latest(tournament: Tournament) -> PairingQuerySet:
    """By correspondence, all the rounds that tables pair were drawn together."""
    pairings = Pairing.objects.filter(tournament=tournament)
    is_correspondence = tournament.pace == Pace.CORRESPONDENCE
    if is_correspondence and tournament.round <= schedule_of(tournament).fixed_rounds:
        return pairings
    return pairings.filter(round=tournament.round)


def take_back(tournament: Tournament, pairings: PairingQuerySet, now: datetime) -> None:
    if pairings.played_on_paper().exists():
        raise TournamentRefusal("round-has-results")
    undecided = delete(pairings, now, "round-has-begun")
    user_ids = {entry.user_id for pairing in undecided for entry in pairing.entries}
    notifications.tell(tournament, user_ids, "undrawn", key=now)
    tournament.round = tournament.pairings.aggregate(last=Max("round"))["last"] or 0
    tournament.save()


def delete(pairings: QuerySet[Pairing], now: datetime, refusal: str) -> list[Pairing]:
    """Aborts their games too, unless a dot has been placed in one. Returns the undecided ones."""
    game_ids = list(pairings.exclude(game=None).values_list("game", flat=True))
    # Games before pairings, as a game that is ending locks them.
    with lock_games(game_ids, timestamps.from_datetime(now)) as games:
        rows = list(pairings.select_for_update())
        has_just_begun = any(each.game_id and each.game_id not in games for each in rows)
        if has_just_begun or any(locked.state.moves for locked in games.values()):
            raise TournamentRefusal(refusal)
        _abort(pairings, games.values())
    pairings.delete()
    return [each for each in rows if not each.result]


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
        is_by_hand = later.filter(round=number, is_by_hand=True).exists()
        if stored.keys() == drawn.keys() or (is_by_hand and _field(stored) == _field(drawn)):
            continue
        kept = [pk for identity, pk in stored.items() if identity in drawn]
        stale = later.filter(round__gte=number).exclude(pk__in=kept)
        if stale.begun().exists():
            raise TournamentRefusal("bracket-moved-on")
        take_back(tournament, stale, now)
        if fresh := [each for identity, each in drawn.items() if identity not in stored]:
            pairings = store(tournament, fresh, schedule.withdrawn, now)
            if tournament.pace == Pace.APPOINTMENT:
                appointments.add_to_round(tournament, pairings, now)
        return


def _field(identities: Iterable[tuple[int | None, ...]]) -> set[tuple[int | None, ...]]:
    """Who plays in which stage, whoever meets whom."""
    return {(each, stage) for *players, stage, _slot in identities for each in players if each}


def _identity(meeting: Meeting) -> tuple[int | None, ...]:
    return meeting.blue, meeting.red, meeting.stage, meeting.slot
