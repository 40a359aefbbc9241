"""The downtime to upgrade a large site, against the time to back it up.

python -m benchmarks.upgrade [sqlite] [postgresql] [first_release] [last_release]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import psutil
from django.db import connection

from benchmarks.common import report, time_call
from benchmarks.servers import run_on_each_database
from kropki_site.upgrades.runner import upgrade
from tests.support.server import ROOT, Server
from tests.upgrade import large_site, release
from tests.upgrade.large_site import MIX, copies
from tests.upgrade.release import execute

MEMBERS = 100_000
"""The site has twice as many games."""
MAX_SECONDS = 1800
KEPT_TABLES = (
    *("accounts_user", "games_game", "games_seat", "games_invitation"),
    *("chat_line", "studies_study"),
)


def first_release(database: str) -> bool:
    return measure(f"{database}, from the first release", 1)


def last_release(database: str) -> bool:
    """The same site, after it has been upgraded to that release."""
    return measure(f"{database}, from the last release", 2)


def measure(name: str, version: int) -> bool:
    build_site(version)
    rows = count_rows()
    connection.close()
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, str(ROOT / "manage.py"), "backup", f"{folder}/backup"]
        backup = time_call(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
        server = Server(Path(folder), KROPKI_DATA_DIR=os.environ["KROPKI_DATA_DIR"])
        downtime, memory = time_start(server)
    assert count_rows() == rows, "Rows were lost."
    check_games()
    details = f"{downtime:.1f} and {backup:.1f} s, in {memory / 1e6:.0f} MB of memory"
    return report(f"{name}: downtime against a backup", downtime / backup, 3, details)


def build_site(version: int) -> None:
    is_sqlite = connection.vendor == "sqlite"
    if is_sqlite:
        connection.close()
        Path(connection.settings_dict["NAME"]).unlink()
    else:
        execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    release.restore(1)
    large_site.grow(MEMBERS)
    upgrade(release.migrations_of(version))
    if is_sqlite:
        execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [[size]] = execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    else:
        # As on a site that has been running. Otherwise the backup would do some of this work.
        execute("VACUUM ANALYZE")
        execute("CHECKPOINT")
        [[size]] = execute("SELECT pg_database_size(current_database())")
    print(f"{MEMBERS:,} members and {2 * MEMBERS:,} games take {size / 1e9:.2f} GB.", flush=True)


def time_start(server: Any) -> tuple[float, int]:
    """Returns the seconds until the front page answers, and the peak of the server's memory."""
    began, peak = time.perf_counter(), 0
    server.launch()
    try:
        process = psutil.Process(server.process.pid)
        with httpx.Client(trust_env=False, timeout=MAX_SECONDS) as client:
            while server.process.poll() is None and time.perf_counter() - began < MAX_SECONDS:
                peak = max(peak, process.memory_info().rss)
                with suppress(httpx.ConnectError):
                    client.get(server.url).raise_for_status()
                    assert "Upgraded the database" in server.log.read_text()
                    return time.perf_counter() - began, peak
                time.sleep(0.05)
        sys.exit(f"The server did not start:\n{server.log.read_text()}")
    finally:
        server.kill()


def count_rows() -> list[Any]:
    return [execute(f"SELECT COUNT(*) FROM {table}") for table in KEPT_TABLES]


def check_games() -> None:
    """Each copy has come out as its original has, which the tests compare with the release's."""
    from games.models import Game, RatedGame, Seat
    from games.play.events import load_events_by_game

    columns = "seq", "moves", "ending", "blue_final_score", "red_final_score", "is_unplayed"
    expected: Counter[Any] = Counter()
    for game_id, share in MIX.items():
        expected[Game.objects.values_list(*columns).get(pk=game_id)] += share * MEMBERS // 50
    assert Counter(copies().values_list(*columns).iterator()) == expected
    assert 2 * RatedGame.objects.count() == Seat.objects.exclude(rating_before=None).count()

    originals = list(dict(load_events_by_game(list(MIX))).values())
    played = copies().filter(seq__gt=0).order_by("pk").values_list("pk", flat=True)
    sample = dict(load_events_by_game(list(played[:500])))
    assert len(sample) == 500
    assert all(events and events in originals for events in sample.values())


if __name__ == "__main__":
    run_on_each_database(first_release, last_release)
