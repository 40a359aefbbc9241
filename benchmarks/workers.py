"""What a restart and a second worker cost, on PostgreSQL and Redis. Arguments name the parts."""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from statistics import median
from typing import Any

from benchmarks.common import report, report_pairs, run_parts, scratch_site
from benchmarks.live import BUSY_GAMES, REPEATS
from benchmarks.players import connect_to_game, play_all, replays, wait_for_message
from benchmarks.records import commands_of, long_territory_games
from benchmarks.servers import database_url, measure_cpu_seconds, running_server
from kropki import Colour
from kropki.clock import TimeControl
from tests.support import services

MOVES_PLAYED = 150
# Longer than any player has left.
DOWN_SECONDS = 600
RESTARTS = 3
BUSY_SECONDS = 4


@contextmanager
def workers(count: int) -> Iterator[list[Any]]:
    with database_url("postgresql") as url, services.redis() as redis, ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        settings = {"DATABASE_URL": url, "REDIS_URL": redis.url, "KROPKI_DATA_DIR": folder}
        yield [stack.enter_context(running_server(**settings)) for _ in range(count)]


async def restart() -> bool:
    few, many = [await _seconds_until_a_move_is_taken(games) for games in (100, 10_000)]
    measure = "Time until moves are taken after a restart, 10,000 running games against 100"
    return report(measure, many / few, 2, f"medians of {many:.2f} and {few:.2f} s")


async def _seconds_until_a_move_is_taken(games: int) -> float:
    """From the start of the process to an acknowledgement, while all the games are overdue."""
    from tests.support import backstage

    record = long_territory_games()[0]
    *played, (colour, move) = islice(commands_of(record), MOVES_PLAYED + 1)
    command = {"type": "move", "id": "next", "position": MOVES_PLAYED, "move": move}
    with workers(1) as [server]:
        cookies = server.backstage(backstage.log_ins, 2)
        terms = record.opening.options, TimeControl(20_000, delay=60_000), record.set_up
        game_id = server.backstage(backstage.start, *cookies, *terms)
        for position, (mover, text) in enumerate(played):
            server.backstage(backstage.move, game_id, mover, position, text)
        server.kill()
        copies: list[str] = []
        while len(copies) < games - 1:
            copies += server.backstage(
                backstage.copy_game, game_id, min(1000, games - 1 - len(copies))
            )
        cookie, times = dict(zip(Colour, cookies.values(), strict=True))[colour], []
        for game_id in copies[:RESTARTS]:
            server.backstage(backstage.pretend_down_for, DOWN_SECONDS * 1000)
            began = time.perf_counter()
            server.start()
            async with connect_to_game(server, game_id, cookie) as socket:
                await wait_for_message(socket, '{"type":"table"')
                await socket.send(json.dumps(command))
                times.append(await wait_for_message(socket, '{"type":"ack"') - began)
            server.kill()
    return median(times)


async def two_workers() -> bool:
    with workers(2) as [one, other]:
        pairs = [
            (await _cpu_seconds_a_move(one, other), await _cpu_seconds_a_move(one, one))
            for _ in range(REPEATS)
        ]
    measure = "Workers' processor time a move, with the opponents on two workers against one"
    return report_pairs(measure, pairs, 1.5)


async def _cpu_seconds_a_move(blue_server: Any, red_server: Any) -> float:
    async with replays(blue_server, long_territory_games(), BUSY_GAMES, red_server) as games:
        servers = {blue_server, red_server}
        timings, used = await measure_cpu_seconds(servers, play_all(games, BUSY_SECONDS))
    return sum(used) / len(timings.to_opponent)


if __name__ == "__main__":
    with scratch_site():
        run_parts(restart, two_workers)
