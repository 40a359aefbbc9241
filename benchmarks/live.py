"""Live play under load, on loopback. Arguments name the parts to run; the default is all."""

import asyncio
import time
from statistics import mean, median
from typing import Any

import psutil
from websockets.asyncio.client import connect

from benchmarks.common import report, run_parts, scratch_site
from benchmarks.crowd import crowd
from benchmarks.echo import echo_server
from benchmarks.players import percentile, play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import running_server
from tests.support import services

BUSY_GAMES = 16
BUSY_SECONDS = 2.5
REPEATS = 5
IDLE_SOCKETS = 4000
SPECTATORS = 500


async def moves_per_second(server: Any) -> float:
    async with replays(server, long_territory_games(), BUSY_GAMES) as games:
        began = time.perf_counter()
        timings = await play_all(games, BUSY_SECONDS)
        return len(timings.to_opponent) / (time.perf_counter() - began)


async def echoes_per_second(address: str) -> float:
    async def one_client() -> int:
        async with connect(address, proxy=None, ping_interval=None, compression=None) as socket:
            echoes, until = 0, time.perf_counter() + BUSY_SECONDS
            while time.perf_counter() < until:
                await socket.send('{"type":"move","id":"17","position":17,"move":"um"}')
                await socket.recv()
                echoes += 1
            return echoes

    return sum(await asyncio.gather(*(one_client() for _ in range(BUSY_GAMES)))) / BUSY_SECONDS


async def share_of_echo(name: str, minimum: float, **environment: str) -> bool:
    with running_server(**environment) as server, echo_server() as echo:
        pairs = [
            (await moves_per_second(server), await echoes_per_second(echo)) for _ in range(REPEATS)
        ]
    moves, echoes = (median(each) for each in zip(*pairs, strict=True))
    share = median(moves / echoes for moves, echoes in pairs)
    details = f"{moves:.0f} moves and {echoes:.0f} echoes a second"
    return report(f"Confirmed moves as a share of echo, {name}", share, None, details, minimum)


async def sqlite() -> bool:
    return await share_of_echo("SQLite", 0.35)


async def postgresql() -> bool:
    with services.postgresql(is_durable=True) as database, services.redis() as redis:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
        return await share_of_echo("PostgreSQL and Redis", 0.25, **urls)


async def idle() -> bool:
    with running_server() as server:
        async with replays(server, long_territory_games(), 100) as quiet_games:
            alone = [await moves_per_second(server) for _ in range(REPEATS)]
            memory = psutil.Process(server.process.pid).memory_info
            before = memory().rss
            async with crowd(server.port, [game.game_id for game in quiet_games], IDLE_SOCKETS):
                await asyncio.sleep(8)
                each = (memory().rss - before) / IDLE_SOCKETS / 1000
                # Enough runs to take in the server's pings, which come in waves.
                crowded = [await moves_per_second(server) for _ in range(2 * REPEATS)]
            await asyncio.sleep(3)
            alone += [await moves_per_second(server) for _ in range(REPEATS)]
    details = f"{mean(crowded):.0f} and {mean(alone):.0f} moves a second"
    measure = f"Throughput with {IDLE_SOCKETS} idle sockets against none"
    is_quick = report(measure, mean(crowded) / mean(alone), None, details, minimum=0.8)
    return report("Memory for an idle socket, in KB", each, 60, "resident") and is_quick


async def many_games() -> bool:
    slowest = []
    with running_server() as server:
        for count, seconds in ((10, 120), (300, 45)):
            async with replays(server, long_territory_games(), count) as games:
                timings = await play_all(games, seconds, interval=3)
                slowest.append(percentile(timings.to_opponent, 0.99) * 1e3)
    few, many = slowest
    measure = "99th percentile from move to opponent, 300 games against 10"
    return report(measure, many / few, 5, f"{many:.1f} and {few:.1f} ms")


async def spectators() -> bool:
    with running_server() as server:
        async with replays(server, long_territory_games(), 1) as games:
            alone = (await play_all(games, 15, interval=1)).to_acknowledgement
            async with crowd(server.port, [games[0].game_id], SPECTATORS):
                watched = (await play_all(games, 30, interval=1)).to_acknowledgement
            alone += (await play_all(games, 15, interval=1)).to_acknowledgement
    details = f"medians of {median(watched) * 1e3:.1f} and {median(alone) * 1e3:.1f} ms"
    measure = f"Acknowledgement with {SPECTATORS} spectators against none"
    return report(measure, median(watched) / median(alone), 2, details)


if __name__ == "__main__":
    with scratch_site():
        run_parts(sqlite, postgresql, idle, many_games, spectators)
