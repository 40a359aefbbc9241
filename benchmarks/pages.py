"""How much heavy pages slow down moves, and how much memory they take.

Arguments name a database, and then the loads to run on it. The default is all.
"""

import asyncio
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from statistics import median
from typing import Any, NamedTuple

import psutil

from benchmarks import page_loads
from benchmarks.common import report, scratch_site
from benchmarks.page_loads import Target
from benchmarks.players import percentile, play_all, replays
from benchmarks.records import commands_of, long_territory_games
from benchmarks.servers import database_url, running_server

STORED_GAMES = 1500
STORED_MOVES = 300
LIVE_GAMES = 10
MOVE_INTERVAL_SECONDS = 0.5
QUIET_SECONDS = 3
LOADED_SECONDS = 7
# Beyond the moves that are timed, so that the load has begun before them and outlasts them.
_MARGIN_SECONDS = 0.5
_SAMPLE_SECONDS = 0.05
DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}


class Load(NamedTuple):
    name: str
    clients: list[page_loads.Request]
    max_slowdown: float = 4


LOADS = {
    "sign_ups": Load("40 sign-ups", [page_loads.sign_up] * 40),
    "exports": Load("16 exports", [page_loads.export] * 16),
    "replays": Load("a crawler of 40 on replays", [page_loads.replay] * 40),
    "pictures": Load("a crawler of 40 on PNGs", [page_loads.picture] * 40),
    "sharing": Load("a crawler of 40 on GIFs and cards", [page_loads.gif, page_loads.card] * 20, 2),
}


def main(database: str, loads: list[str]) -> bool:
    nick, game_ids = store_games()
    results = []
    for load in loads:
        # A new server for each, so that none inherits the memory of the one before.
        with running_server(KROPKI_DATA_DIR=os.environ["KROPKI_DATA_DIR"]) as server:
            target = Target(server.port, nick, game_ids, STORED_MOVES)
            results.append(asyncio.run(_measure(server, database, load, target)))
    return all(results)


async def _measure(server: Any, database: str, load: str, target: Target) -> bool:
    name, clients, max_slowdown = LOADS[load]
    process, loop = psutil.Process(server.process.pid), asyncio.get_running_loop()
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as helpers:
        for started in [helpers.submit(_resident_bytes, process.pid) for _ in range(2)]:
            started.result()
        async with replays(server, long_territory_games(), LIVE_GAMES) as games:
            quiet = (await play_all(games, QUIET_SECONDS, MOVE_INTERVAL_SECONDS)).to_opponent
            idle = _resident_bytes(process.pid)
            seconds = LOADED_SECONDS + 2 * _MARGIN_SECONDS
            peaking = loop.run_in_executor(helpers, _peak_bytes, process.pid, seconds)
            loading = loop.run_in_executor(helpers, page_loads.run, clients, target, seconds)
            await asyncio.sleep(_MARGIN_SECONDS)
            loaded = (await play_all(games, LOADED_SECONDS, MOVE_INTERVAL_SECONDS)).to_opponent
            statuses, peak = await loading, await peaking
    # Refusing the load would be an easy way to meet the targets.
    if not statuses or max(statuses) >= 400:
        raise AssertionError(f"Beside {name}, the statuses were {dict(statuses)}.")
    details = (
        f"{median(loaded) * 1e3:.1f} and {median(quiet) * 1e3:.1f} ms;"
        f" 95th percentile {percentile(loaded, 0.95) * 1e3:.0f} ms; {statuses.total()} requests"
    )
    measure = f"{database}: median move beside {name}, against none"
    is_quick = report(measure, median(loaded) / median(quiet), max_slowdown, details)
    measure = f"{database}: peak memory under {name}, against idle"
    return (
        report(measure, peak / idle, 2.5, f"{peak / 1e6:.0f} and {idle / 1e6:.0f} MB") and is_quick
    )


def _resident_bytes(pid: int) -> int:
    """Of a process and its children. Pages that they share count for each."""
    server, total = psutil.Process(pid), 0
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def _peak_bytes(pid: int, seconds: float) -> int:
    os.nice(5)
    until, peak = time.monotonic() + seconds, 0
    while time.monotonic() < until:
        peak = max(peak, _resident_bytes(pid))
        time.sleep(_SAMPLE_SECONDS)
    return peak


def store_games() -> tuple[str, list[str]]:
    """Plays one real game and copies it. Returns the nick of its Blue, and the copies' ids."""
    from django.db import connection

    from accounts.models import User
    from kropki import Colour
    from tests.support import backstage
    from tests.support.matches import Match

    record = long_territory_games()[0]
    options = record.opening.options
    blue, red = (User.objects.create(nick=nick) for nick in ("Ala", "Olek"))
    size = {"width": options.width, "height": options.height}
    match = Match(blue, red, dots=record.set_up, now=1_500_000_000_000, **size)
    for position, (colour, move) in enumerate(commands_of(record)[:STORED_MOVES]):
        match.send(colour, "move", position=position, move=move)
    game_ids = backstage.copy_game(match.won_by(Colour.BLUE).id, STORED_GAMES)
    connection.close()
    return blue.nick, game_ids


if __name__ == "__main__":
    if not sys.argv[1:]:
        # A process for each, because Django is set up once.
        command = [sys.executable, "-m", "benchmarks.pages"]
        sys.exit(max([subprocess.call([*command, name]) for name in DATABASES]))
    with database_url(sys.argv[1]) as url, scratch_site(url):
        sys.exit(0 if main(DATABASES[sys.argv[1]], sys.argv[2:] or list(LOADS)) else 1)
