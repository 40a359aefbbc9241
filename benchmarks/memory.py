"""Whether the site fits a machine with 1 GB, at its first start and under every heavy job.

Memory is the proportional set size of the server and its children, which Linux alone reports.
"""

import asyncio
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any

import psutil
from openpyxl import Workbook
from PIL import Image

from benchmarks import page_loads
from benchmarks.common import report, scratch_site
from benchmarks.computer_load import COMPUTER_GAMES, play_the_computer
from benchmarks.crowd import crowd
from benchmarks.pages import LOADS, STORED_MOVES, store_games
from benchmarks.players import play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import running_server
from tests.support.clients import Person

# What is left of 1,024 MB beside the kernel, systemd and Caddy.
BUDGET_MB = 800
LIVE_GAMES = 50
SPECTATORS = 500
LOADED_SECONDS = 40
_SAMPLE_SECONDS = 0.1
_UPLOADED_GAMES = 1000
_PUPILS = 40


async def main(server: Any, target: page_loads.Target) -> bool:
    waits: list[float] = []
    with _peak_mb(server) as compiling:
        computer_games = [
            asyncio.create_task(play_the_computer(server, waits)) for _ in range(COMPUTER_GAMES)
        ]
        while len(waits) < COMPUTER_GAMES:  # noqa: ASYNC110
            await asyncio.sleep(0.5)
    async with (
        replays(server, long_territory_games(), LIVE_GAMES) as games,
        crowd(server.port, [game.game_id for game in games], SPECTATORS),
    ):
        with _peak_mb(server) as loaded:
            await asyncio.gather(
                play_all(games, LOADED_SECONDS, interval=3),
                asyncio.to_thread(_load_pages, server, target),
            )
    for task in computer_games:
        task.cancel()
    return all(
        [
            report("Peak MB while the search is first compiled", compiling(), BUDGET_MB, "PSS"),
            report("Peak MB with every heavy job at once", loaded(), BUDGET_MB, "PSS"),
        ]
    )


def _load_pages(server: Any, target: page_loads.Target) -> None:
    def repeat(clients: list[page_loads.Request]) -> int:
        return max(page_loads.run(clients, target, LOADED_SECONDS))

    with ThreadPoolExecutor(len(LOADS) + 4) as threads:
        statuses = [
            *(threads.submit(repeat, load.clients[:8]) for load in LOADS.values()),
            *(threads.submit(_import_games, server, target, number) for number in (1, 2)),
            threads.submit(_upload_avatar, server),
            threads.submit(_upload_class_list, server),
        ]
    if max(each.result() for each in statuses) >= 400:
        raise AssertionError(f"A load was refused: {[each.result() for each in statuses]}")


def _import_games(server: Any, target: page_loads.Target, number: int) -> int:
    person = Person.guest(server)
    # One address never gets both readers.
    person.http.headers["X-Forwarded-For"] = f"127.0.1.{number}"
    record = person.http.get(f"/games/{target.game_ids[0]}.sgf").content
    person.http.timeout = 300
    files = {"file": ("games.sgf", record * _UPLOADED_GAMES)}
    return int(person.post("/games/import/", files=files).status_code)


def _upload_avatar(server: Any) -> int:
    picture = BytesIO()
    Image.new("RGB", (5000, 5000), "navy").save(picture, "PNG")
    files = {"avatar": ("me.png", picture.getvalue())}
    answer = Person.member(server).post("/accounts/profile/", files=files)
    return 200 if answer.is_redirect else 400


def _upload_class_list(server: Any) -> int:
    workbook, file = Workbook(), BytesIO()
    for number in range(1, _PUPILS + 1):
        workbook.worksheets[0].append([f"Pupil {number}"])
    workbook.save(file)
    teacher = Person.member(server)
    teacher.http.timeout = 300
    club = teacher.post("/clubs/new/", name="Class", kind="class").headers["location"]
    answer = teacher.post(f"{club}pupils/", files={"file": ("class.xlsx", file.getvalue())})
    return 200 if answer.text.count("<code>") == 2 * _PUPILS else 400


@contextmanager
def _peak_mb(server: Any) -> Iterator[Callable[[], float]]:
    parent, samples, is_over = psutil.Process(server.process.pid), [0], threading.Event()

    def sample() -> None:
        while not is_over.wait(_SAMPLE_SECONDS):
            with suppress(psutil.NoSuchProcess):
                family = parent, *parent.children(recursive=True)
                samples.append(sum(each.memory_full_info().pss for each in family))

    threading.Thread(target=sample, daemon=True).start()
    yield lambda: max(samples) / 2**20
    is_over.set()


if __name__ == "__main__":
    with scratch_site(), tempfile.TemporaryDirectory() as empty_cache:
        nick, game_ids = store_games()
        settings = {
            "KROPKI_DATA_DIR": os.environ["KROPKI_DATA_DIR"],
            "NUMBA_CACHE_DIR": empty_cache,
            "KROPKI_COMPUTER_PROCESSES": "1",
            "KROPKI_PROXIES": "1",
        }
        with running_server(**settings) as running:
            stored = page_loads.Target(running.port, nick, game_ids, STORED_MOVES)
            sys.exit(0 if asyncio.run(main(running, stored)) else 1)
