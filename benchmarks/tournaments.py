"""How much pairing a Swiss of 500, and starting its games, slows down other people's moves."""

import asyncio
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from benchmarks.common import report, scratch_site
from benchmarks.players import Replay, percentile, play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import running_server

PLAYERS = 500
ROUNDS_PLAYED = 4
HUMAN_GAMES = 30
QUIET_SECONDS = 8
REPEATS = 3
_MOVE_INTERVAL_SECONDS = 0.5
_MAX_PAIRING_SECONDS = 120
_PHASES = {f"{PLAYERS} players are paired": False, "their games are started": True}


def half_played_swiss(number: int) -> str:
    """Stores a Swiss with random results, whose next round waits for `resume`."""
    from django.utils import timezone

    from accounts.models import User
    from tournaments.formats.results import Result
    from tournaments.forms import TournamentForm
    from tournaments.models import Entry, Pairing

    form = TournamentForm({"name": "Open", "format": "swiss", "rounds": "9"})
    if not form.is_valid():
        raise ValueError(form.errors)
    tournament, random, now = form.tournament(), Random(number), timezone.now()
    tournament.save()
    Entry.objects.bulk_create(
        Entry(
            tournament=tournament,
            user=User.objects.create(nick=f"P{number}x{seed}"),
            rating=1500,
            seed=seed,
        )
        for seed in range(1, PLAYERS + 1)
    )
    for _ in range(ROUNDS_PLAYED):
        Pairing.objects.bulk_create(
            Pairing(
                tournament=tournament,
                round=meeting.round,
                blue_id=meeting.blue,
                red_id=meeting.red,
                result=random.choice([Result.BLUE, Result.RED]),
                decided_at=now,
            )
            for meeting in tournament.schedule().next_round()
        )
    return tournament.pk


def resume(tournament_id: str) -> None:
    from tournaments.models import State, Tournament

    Tournament.objects.filter(pk=tournament_id).update(state=State.RUNNING, round=ROUNDS_PLAYED)


def is_paired(tournament_id: str, *, with_games: bool = False) -> bool:
    from tournaments.models import Pairing

    pairings = Pairing.objects.filter(tournament=tournament_id, round=ROUNDS_PLAYED + 1)
    return (pairings.exclude(game=None) if with_games else pairings).count() == PLAYERS // 2


def has_passed(moment: float) -> bool:
    return time.perf_counter() > moment


async def play_until(games: list[Replay], is_done: Callable[[], bool]) -> list[float]:
    latencies: list[float] = []
    async with asyncio.timeout(_MAX_PAIRING_SECONDS):
        while not await asyncio.to_thread(is_done):
            latencies += (
                await play_all(games, _MOVE_INTERVAL_SECONDS, _MOVE_INTERVAL_SECONDS)
            ).to_opponent
    return latencies


async def main(server: Any) -> bool:
    from tests.support import tournaments, users

    organiser = users.new_member(server)
    tournament_ids = [server.backstage(half_played_swiss, number) for number in range(REPEATS)]
    latencies: defaultdict[str, list[float]] = defaultdict(list)
    seconds: defaultdict[str, float] = defaultdict(float)
    async with replays(server, long_territory_games(), HUMAN_GAMES) as games:
        for pk in tournament_ids:
            end = time.perf_counter() + QUIET_SECONDS
            latencies["quiet"] += await play_until(games, partial(has_passed, end))
            await asyncio.to_thread(server.backstage, resume, pk)
            # The server does not hear of that write, but any change of its own wakes the leader.
            await asyncio.to_thread(tournaments.made_by, organiser, [])
            for phase, with_games in _PHASES.items():
                is_done = partial(server.backstage, is_paired, pk, with_games=with_games)
                began = time.perf_counter()
                latencies[phase] += await play_until(games, is_done)
                seconds[phase] += (time.perf_counter() - began) / len(tournament_ids)
    medians = {phase: percentile(each, 0.5) * 1e3 for phase, each in latencies.items()}
    met = [
        report(
            f"Median move while {phase}, against none",
            medians[phase] / medians["quiet"],
            2,
            f"{medians[phase]:.1f} and {medians['quiet']:.1f} ms;"
            f" {len(latencies[phase])} moves; it takes {seconds[phase]:.1f} s",
        )
        for phase in _PHASES
    ]
    return all(met)


if __name__ == "__main__":
    with scratch_site(), running_server() as running:
        sys.exit(0 if asyncio.run(main(running)) else 1)
