"""Starts the games of pairings that are ready, a batch in each transaction."""

from collections.abc import Callable
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from games.lobby.start import new_game, start_games
from games.models import Game
from games.models.game import TournamentRound
from kropki.colours import ByColour
from runtime import timestamps
from tournaments import changes, notifications
from tournaments.formats.results import Result
from tournaments.models import Pace, Pairing, State, Tournament
from tournaments.presence import Presence
from tournaments.services import appointments, bulk, other_games, results

BATCH_SIZE = 20
"""On SQLite, a move may have to wait for one batch."""


def start_batch(
    tournament_id: str, now: datetime, presence: Presence, clock: Callable[[], datetime]
) -> bool:
    """Starts games that are due by `now`, at the time that `clock` then gives.

    Returns whether more may be ready. Call it outside any transaction.
    """
    online = Tournament.objects.exclude(pace=Pace.PAPER)
    running = online.filter(pk=tournament_id, state=State.RUNNING)
    if not (tournament := running.exclude(held_until__gt=now).first()):
        return False
    due: QuerySet[Pairing] = tournament.pairings.unstarted()
    if tournament.pace == Pace.APPOINTMENT:
        due = due.filter(pk__in=appointments.both_have_come(due, now, presence))
    held_up = other_games.held_up(due, now).values_list("pk", "waiting_since")
    waiting = dict(held_up)
    if newly_waiting := [pk for pk, since in waiting.items() if since is None]:
        due.filter(pk__in=newly_waiting).update(waiting_since=now)
        changes.announce(tournament_id)
    ready = due.exclude(pk__in=waiting).order_by("pk")
    if not (batch := list(ready.values_list("pk", "blue__user", "red__user")[:BATCH_SIZE])):
        return False
    with transaction.atomic():
        # Locked, so that no other game of theirs begins meanwhile.
        User.objects.lock(*(pk for _, *user_ids in batch for pk in user_ids if pk))
        still_free = {pk for pk, *_ in batch} - dict(held_up.all()).keys()
        locked = ready.filter(pk__in=still_free).select_for_update(of=["self"])
        pairings = list(locked.select_related("blue__user", "red__user"))
        if not tournament.is_correspondence:
            pairings = _one_for_each_player(pairings)
        # Read last, or a stall or a step of the system's clock would shorten the first move.
        _start(tournament, pairings, clock())
    return len(batch) == BATCH_SIZE or len(pairings) < len(batch)


def _one_for_each_player(pairings: list[Pairing]) -> list[Pairing]:
    """A player can have two once a game of an earlier round is to be played again."""
    first = {entry.pk: each for each in reversed(pairings) for entry in each.entries}
    return [each for each in pairings if all(first[entry.pk] is each for entry in each.entries)]


def _start(tournament: Tournament, pairings: list[Pairing], now: datetime) -> None:
    started, games = [], []
    for pairing in pairings:
        blue, red = (None if entry.is_gone else entry.user for entry in pairing.entries)
        if blue and red:
            pairing.game = _new_game(tournament, pairing.round, blue, red)
            started.append(pairing)
            games.append(pairing.game)
        else:
            results.record(pairing, Result.by_forfeit(bool(blue), bool(red)), now)
    if games:
        start_games(games, timestamps.from_datetime(now))
        bulk.update(started, "game")
        changes.announce(tournament.pk)
        # They have the same terms, and so the same time for the first move.
        notifications.tell_pairs(started, "game", timestamps.to_datetime(games[0].deadline or 0))


def _new_game(tournament: Tournament, round_number: int, blue: User, red: User) -> Game:
    return new_game(
        tournament.options,
        tournament.time_control,
        ByColour(blue, red),
        is_private=tournament.is_private,
        is_rated=tournament.is_rated,
        has_live_count=tournament.has_live_count,
        starting_position=tournament.starting_position,
        tournament=TournamentRound(
            tournament.pk, str(tournament), round_number, tournament.forbids_vacations
        ),
    )
