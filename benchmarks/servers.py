"""Real servers for the benchmarks, and the processor time that they use."""

import asyncio
import os
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import psutil

from benchmarks.common import scratch_site
from tests.support import services
from tests.support.server import NO_RATE_LIMITS, Server

DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}

T = TypeVar("T")


@contextmanager
def running_server(**environment: str) -> Iterator[Any]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), **NO_RATE_LIMITS, **environment) as server,
    ):
        yield server


def scratch_server(**environment: str) -> AbstractContextManager[Any]:
    """A server on this process's scratch site, so that the benchmark can use its models."""
    return running_server(KROPKI_DATA_DIR=os.environ["KROPKI_DATA_DIR"], **environment)


@contextmanager
def database_url(database: str) -> Iterator[str]:
    """Gives the DATABASE_URL for "sqlite", or that of a new PostgreSQL that flushes its commits."""
    if database == "sqlite":
        yield ""
    else:
        with services.postgresql(is_durable=True) as server:
            yield server.url


def run_on_each_database(*parts: Callable[[str], bool | Coroutine[Any, Any, bool]]) -> NoReturn:
    """Runs each part on a new scratch site of each database, and exits with 1 on a miss.

    A part is given the database's name. Arguments name databases and parts; the default is all.
    """
    by_name, asked = {part.__name__: part for part in parts}, sys.argv[1:]
    if unknown := set(asked) - {*DATABASES, *by_name}:
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from {', '.join([*DATABASES, *by_name])}.")
    runs = [
        (database, part)
        for database in [each for each in asked if each in DATABASES] or DATABASES
        for part in [each for each in asked if each in by_name] or by_name
    ]
    if len(runs) > 1:
        # A process for each, because Django is set up once.
        command = sys.orig_argv[: len(sys.orig_argv) - len(asked)]
        sys.exit(max(subprocess.call([sys.executable, *command[1:], *run]) for run in runs))
    [(database, part)] = runs
    with database_url(database) as url, scratch_site(url):
        result = by_name[part](DATABASES[database])
        sys.exit(not (result if isinstance(result, bool) else asyncio.run(result)))


async def measure_cpu_seconds(servers: Iterable[Any], work: Awaitable[T]) -> tuple[T, list[float]]:
    """Awaits `work`, and returns its result with the processor time that each server used."""

    def used(parent: psutil.Process) -> float:
        return sum(sum(each.cpu_times()[:4]) for each in [parent, *parent.children()])

    processes = [psutil.Process(server.process.pid) for server in servers]
    before = [*map(used, processes)]
    result = await work
    return result, [used(each) - then for each, then in zip(processes, before, strict=True)]
