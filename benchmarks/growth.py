"""Every page and periodic job on a large site, against a site a tenth of its size."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from http import HTTPStatus
from statistics import median

from django.db import connection

from benchmarks.common import report, time_call
from benchmarks.servers import run_on_each_database

MEMBERS = 100_000
ROUNDS, REPEATS = 3, 2
TARGET = 2

_Readings = Mapping[str, Callable[[], int | None]]


def pages(database: str) -> bool:
    from tests.support import large_site, private_world
    from tests.support.readings import readings

    # Some of the addresses are refused on purpose.
    logging.getLogger("django.request").setLevel(logging.ERROR)
    began, world = time.perf_counter(), private_world.build()
    site = large_site.LargeSite(world)
    site.grow_to(MEMBERS // 10)
    sites = {connection.settings_dict["NAME"]: MEMBERS, _copy_database(): MEMBERS // 10}
    site.grow_to(MEMBERS)
    print(f"{database}: the sites took {time.perf_counter() - began:.0f} s to build.", flush=True)

    large, small = _time_in_turn(readings(world), sites)
    for name in sorted(large, key=lambda name: small[name] / large[name]):
        times = f"{large[name] * 1e3:7.1f} and {small[name] * 1e3:5.1f} ms"
        print(f"{large[name] / small[name]:6.2f} {times}  {name}")
    (worst, name), (usual, other) = (
        max((seconds, name) for name, seconds in each.items() if name[0] in "/{")
        for each in (large, small)
    )
    measure = f"{database}: the slowest page with {MEMBERS:,} members against a tenth of that"
    details = f"{worst * 1e3:.0f} ms for {name}, and {usual * 1e3:.0f} ms for {other}"
    return report(measure, worst / usual, TARGET, details)


def _time_in_turn(readings: _Readings, sites: Mapping[str, int]) -> list[dict[str, float]]:
    """Returns each site's median seconds. The sites take turns, so that drift cancels out."""
    from games.models import Game

    times: dict[str, defaultdict[str, list[float]]] = {site: defaultdict(list) for site in sites}
    statuses: dict[str, int] = {}
    for _ in range(ROUNDS):
        for site, members in sites.items():
            _use_database(site)
            if not 2 * members < Game.objects.count() < 3 * members:
                raise AssertionError("The site is not the one that should be timed.")
            for name, read in readings.items():
                status = read() or HTTPStatus.OK
                if statuses.setdefault(name, status) != status or status > HTTPStatus.CONFLICT:
                    raise AssertionError(f"{name} answers {status}.")
                times[site][name] += [time_call(read) for _ in range(REPEATS)]
    return [{name: median(each) for name, each in found.items()} for found in times.values()]


def _copy_database() -> str:
    """Returns the copy's name."""
    name = connection.settings_dict["NAME"]
    _use_database(name)
    if connection.vendor == "sqlite":
        connection.cursor().execute("VACUUM INTO %s", [f"{name}_small"])
    else:
        with connection._nodb_cursor() as cursor:
            cursor.execute(f'CREATE DATABASE "{name}_small" TEMPLATE "{name}"')
    return f"{name}_small"


def _use_database(name: str) -> None:
    connection.close()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()
    connection.settings_dict["NAME"] = name


if __name__ == "__main__":
    run_on_each_database(pages)
