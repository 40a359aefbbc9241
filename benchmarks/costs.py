"""What a move and a socket cost on PostgreSQL and Redis. It has no targets."""

import asyncio
from typing import Any

from benchmarks.common import scratch_site
from benchmarks.crowd import crowd
from benchmarks.live import BUSY_GAMES, IDLE_SOCKETS
from benchmarks.players import play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import measure_cpu_seconds, running_server
from tests.support import services

IDLE_SECONDS = 20


async def time_moves_and_sockets(servers: dict[str, Any]) -> None:
    def show(measure: str, seconds: list[float], count: float) -> None:
        each = (
            f"{name} {used / count * 1e3:.2f}" for name, used in zip(servers, seconds, strict=True)
        )
        print(f"Processor ms {measure}: {', '.join(each)}", flush=True)

    server, records = servers["worker"], long_territory_games()
    for count, seconds, interval in ((BUSY_GAMES, 8, 0), (300, 30, 3)):
        async with replays(server, records, count) as games:
            timings, used = await measure_cpu_seconds(
                servers.values(), play_all(games, seconds, interval)
            )
        moves = len(timings.to_opponent)
        show(f"a move, at {moves / seconds:.0f} a second in {count} games", used, moves)
    async with crowd(server.port, [game.game_id for game in games], IDLE_SOCKETS):
        _, used = await measure_cpu_seconds(servers.values(), asyncio.sleep(IDLE_SECONDS))
    show("a second for 1,000 idle sockets", used, IDLE_SECONDS * IDLE_SOCKETS / 1000)


if __name__ == "__main__":
    with (
        services.postgresql(is_durable=True) as database,
        services.redis() as redis,
        scratch_site(database.url),
        running_server(DATABASE_URL=database.url, REDIS_URL=redis.url) as worker,
    ):
        servers = {"worker": worker, "PostgreSQL": database, "Redis": redis}
        asyncio.run(time_moves_and_sockets(servers))
