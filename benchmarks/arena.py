"""What an arena costs: pairing late in a long one, and standing empty."""

import time
from datetime import datetime
from random import Random
from statistics import median
from typing import Any

from benchmarks.common import report, report_pairs, time_call
from benchmarks.servers import run_on_each_database, scratch_server

ENTRIES = 500
ACTIVE = 24
FEW_GAMES = 100
MANY_GAMES = 12_000
PAIRINGS = 40
EMPTY_ARENAS = 200
ENTRIES_IN_EMPTY_ARENA = 20
# Two of the leader's sweeps.
IDLE_SECONDS = 6
IDLE_REPEATS = 7


def new_players(count: int, prefix: str = "P") -> list[Any]:
    from accounts.models import User

    return [User.objects.create(nick=f"{prefix}{number}") for number in range(count)]


def new_tournament(players: list[Any], **fields: str) -> Any:
    """Stores an open tournament that the players have entered."""
    from tournaments.forms import TournamentForm
    from tournaments.models import Entry

    form = TournamentForm({"name": "Open", "stakes": "rated", **fields})
    if not form.is_valid():
        raise ValueError(form.errors)
    tournament = form.tournament()
    tournament.save()
    Entry.objects.bulk_create(
        Entry(tournament=tournament, user=player, rating=1500) for player in players
    )
    return tournament


def _running_arena(players: list[Any]) -> Any:
    from django.db import transaction
    from django.utils import timezone

    from tournaments.services import lifecycle

    arena = new_tournament(players, format="arena", arena_minutes="720")
    with transaction.atomic():
        lifecycle.begin(arena, timezone.now())
    return arena


def _fill_history(arena: Any, games: int, now: datetime) -> None:
    """An active player is in each game, so that theirs are the longest histories there can be."""
    from django.db import connection, transaction

    from games.lobby.start import new_game
    from games.models import Game, Seat
    from kropki.colours import ByColour
    from tournaments.formats.results import Result
    from tournaments.models import Pairing
    from tournaments.services import tallies

    arena.refresh_from_db()
    entries, random = list(arena.entries.select_related("user").order_by("seed")), Random(games)
    pairings = []
    for _ in range(games - arena.pairings.exclude(result="").count()):
        two = [random.choice(entries[:ACTIVE]), random.choice(entries[ACTIVE:])]
        blue, red = random.sample(two, 2)
        game = new_game(arena.options, arena.time_control, ByColour(blue.user, red.user))
        game.started_at = game.ended_at = game.sides.blue.ended_at = game.sides.red.ended_at = now
        game.ending, arena.round = "resignation", arena.round + 1
        result = {"result": random.choice([Result.BLUE, Result.RED]), "decided_at": now}
        pairings.append(
            Pairing(tournament=arena, round=arena.round, blue=blue, red=red, game=game, **result)
        )
    with transaction.atomic():
        stored = Game.objects.bulk_create([each.game for each in pairings if each.game], 1000)
        Seat.objects.bulk_create([seat for game in stored for seat in game.sides], 1000)
        Pairing.objects.bulk_create(pairings, 1000)
        tallies.recount(*(entry.pk for entry in entries))
        arena.save()
    if connection.vendor == "postgresql":
        # As autovacuum would have by then.
        connection.cursor().execute("ANALYZE")


def pairing(database: str) -> bool:
    """Times all that the leader does from its waking until two free players have their game."""
    from django.utils import timezone

    from kropki import Colour
    from runtime import timestamps
    from tests.support.matches import Match
    from tournaments.services import arenas, due, rounds

    arena, now = _running_arena(players := new_players(ENTRIES)), timezone.now()
    presence = {arena.room: {player.pk for player in players[:ACTIVE]}}
    in_play = arena.pairings.filter(result="").order_by("pk")

    def lead() -> None:
        due.next_due_time(now)
        for tournament_id in due.due_tournaments(now, presence):
            rounds.advance(tournament_id, now, presence)

    medians = []
    for games in (FEW_GAMES, MANY_GAMES):
        _fill_history(arena, games, now)
        lead()
        seconds = []
        for _ in range(PAIRINGS):
            table = Match.of(in_play[0].game_id, timestamps.from_datetime(now))
            table.play("aa bb").won_by(Colour.BLUE)
            now = timestamps.to_datetime(table.now) + arenas.REPEAT_AFTER
            seconds.append(time_call(lead))
            assert in_play.exclude(game=None).count() == ACTIVE // 2, "The two were not paired."
        medians.append(median(seconds))
    few, many = medians
    return report(
        f"{database}: pairing in an arena after {MANY_GAMES:,} games, against after {FEW_GAMES}",
        many / few,
        1.5,
        f"{many * 1e3:.1f} and {few * 1e3:.1f} ms; {ENTRIES} entries, {ACTIVE} of them active",
    )


def idle(database: str) -> bool:
    from tournaments.models import State, Tournament

    players = new_players(ENTRIES_IN_EMPTY_ARENA)
    for _ in range(EMPTY_ARENAS):
        _running_arena(players)

    with scratch_server() as server:
        # Linux's id for a process's clock, which counts nanoseconds where psutil counts 10 ms.
        clock = ~server.process.pid << 3 | 2

        def cpu_per_second(state: State) -> float:
            assert Tournament.objects.exclude(state=state).update(state=state) == EMPTY_ARENAS
            before = time.clock_gettime(clock)
            time.sleep(IDLE_SECONDS)
            return (time.clock_gettime(clock) - before) / IDLE_SECONDS

        # The server's start is over by the end of this one.
        cpu_per_second(State.CANCELLED)
        pairs = [
            (cpu_per_second(State.RUNNING), cpu_per_second(State.CANCELLED))
            for _ in range(IDLE_REPEATS)
        ]
    measure = f"idle processor time a second with {EMPTY_ARENAS} empty arenas, against none"
    return report_pairs(f"{database}: {measure}", pairs, 1.1)


if __name__ == "__main__":
    run_on_each_database(pairing, idle)
