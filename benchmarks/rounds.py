"""How long many games take to begin, and how much that slows down other people's moves."""

import asyncio
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from benchmarks.arena import new_players, new_tournament
from benchmarks.common import report
from benchmarks.players import percentile, play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import run_on_each_database, scratch_server

TOURNAMENTS = 200
PLAYERS_IN_EACH = 4
ROUND_ROBIN_PLAYERS = 30
ROUND_ROBINS = 3
HUMAN_GAMES = 20
# Longer than the leader's sweep, by which it learns of the start.
QUIET_SECONDS = 4
_MOVE_INTERVAL_SECONDS = 0.25
_MAX_SECONDS = 100


async def together(database: str) -> bool:
    def prepare() -> list[list[Any]]:
        players = [new_players(PLAYERS_IN_EACH, f"T{each}P") for each in range(TOURNAMENTS)]
        return [[new_tournament(each) for each in players]]

    title = f"{database}: median move while {TOURNAMENTS} tournaments begin together"
    return await _measure(title, prepare, games=TOURNAMENTS * PLAYERS_IN_EACH // 2)


async def round_robin(database: str) -> bool:
    def prepare() -> list[list[Any]]:
        players = new_players(ROUND_ROBIN_PLAYERS)
        return [[new_tournament(players, clock="days")] for _ in range(ROUND_ROBINS)]

    title = f"a correspondence round robin of {ROUND_ROBIN_PLAYERS} begins"
    games = ROUND_ROBIN_PLAYERS * (ROUND_ROBIN_PLAYERS - 1) // 2
    return await _measure(f"{database}: median move while {title}", prepare, games)


async def _measure(title: str, prepare: Callable[[], list[list[Any]]], games: int) -> bool:
    """`prepare` stores the tournaments of each start, in which that many games are to begin."""
    from django.db.models import Max
    from django.utils import timezone

    from games.models import Game
    from tournaments.models import Tournament

    starts = await asyncio.to_thread(prepare)
    quiet: list[float] = []
    busy: list[float] = []
    seconds = []
    with scratch_server() as server:
        async with replays(server, long_territory_games(), HUMAN_GAMES) as tables:
            for tournaments in starts:
                ids = [each.pk for each in tournaments]
                starts_at = timezone.now() + timedelta(seconds=QUIET_SECONDS)
                await Tournament.objects.filter(pk__in=ids).aupdate(starts_at=starts_at)
                timings = await play_all(tables, QUIET_SECONDS, _MOVE_INTERVAL_SECONDS)
                quiet += timings.to_opponent
                begun = Game.objects.filter(tournament_id__in=ids, round__gt=0)
                async with asyncio.timeout(_MAX_SECONDS):
                    while await begun.acount() < games:
                        timings = await play_all(tables, *[_MOVE_INTERVAL_SECONDS] * 2)
                        assert timings.to_opponent, "The games beside them have run out of moves."
                        busy += timings.to_opponent
                last = (await begun.aaggregate(last=Max("started_at")))["last"]
                seconds.append((last - starts_at).total_seconds())

    def both(share: float) -> str:
        return f"{percentile(busy, share) * 1e3:.1f} and {percentile(quiet, share) * 1e3:.1f} ms"

    return report(
        f"{title}, against quiet",
        percentile(busy, 0.5) / percentile(quiet, 0.5),
        2,
        f"{both(0.5)}; slowest tenth {both(0.9)}; {len(busy)} moves;"
        f" {games} games begin in {max(seconds):.1f} s",
    )


if __name__ == "__main__":
    run_on_each_database(together, round_robin)
