"""What a move and a socket cost on PostgreSQL and Redis. It has no targets."""

import asyncio
from collections.abc import Awaitable
from typing import Any, TypeVar

import psutil

from benchmarks.common import scratch_site
from benchmarks.crowd import crowd
from benchmarks.live import BUSY_GAMES, IDLE_SOCKETS, running_server
from benchmarks.players import play_all, replays
from benchmarks.records import long_territory_games
from kropki_site.open_files import raise_open_file_limit
from tests.support import services

T = TypeVar("T")

IDLE_SECONDS = 20


async def measure_cpu_seconds(servers: dict[str, Any], work: Awaitable[T]) -> tuple[T, list[float]]:
    """Awaits `work`, and returns its result with the processor time that each server used."""

    def used(server: Any) -> float:
        parent = psutil.Process(server.process.pid)
        return sum(sum(each.cpu_times()[:4]) for each in [parent, *parent.children()])

    before = [*map(used, servers.values())]
    result = await work
    return result, [used(each) - then for each, then in zip(servers.values(), before, strict=True)]


async def time_moves_and_sockets(servers: dict[str, Any]) -> None:
    def show(measure: str, seconds: list[float], count: float) -> None:
        each = (
            f"{name} {used / count * 1e3:.2f}" for name, used in zip(servers, seconds, strict=True)
        )
        print(f"Processor ms {measure}: {', '.join(each)}", flush=True)

    server, records = servers["worker"], long_territory_games()
    for count, seconds, interval in ((BUSY_GAMES, 8, 0), (300, 30, 3)):
        async with replays(server, records, count) as games:
            timings, used = await measure_cpu_seconds(servers, play_all(games, seconds, interval))
        moves = len(timings.to_opponent)
        show(f"a move, at {moves / seconds:.0f} a second in {count} games", used, moves)
    async with crowd(server.port, [game.game_id for game in games], IDLE_SOCKETS):
        _, used = await measure_cpu_seconds(servers, asyncio.sleep(IDLE_SECONDS))
    show("a second for 1,000 idle sockets", used, IDLE_SECONDS * IDLE_SOCKETS / 1000)


if __name__ == "__main__":
    raise_open_file_limit()
    with (
        services.postgresql(is_durable=True) as database,
        services.redis() as redis,
        scratch_site(database.url),
        running_server(DATABASE_URL=database.url, REDIS_URL=redis.url) as worker,
    ):
        servers = {"worker": worker, "PostgreSQL": database, "Redis": redis}
        asyncio.run(time_moves_and_sockets(servers))
