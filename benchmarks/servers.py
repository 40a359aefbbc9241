"""Real servers for the benchmarks, and the processor time that they use."""

import tempfile
from collections.abc import Awaitable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import psutil

from tests.support import services
from tests.support.server import NO_RATE_LIMITS, Server

T = TypeVar("T")


@contextmanager
def running_server(**environment: str) -> Iterator[Any]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), **NO_RATE_LIMITS, **environment) as server,
    ):
        yield server


@contextmanager
def database_url(database: str) -> Iterator[str]:
    """Gives the DATABASE_URL for "sqlite", or that of a new PostgreSQL that flushes its commits."""
    if database == "sqlite":
        yield ""
    else:
        with services.postgresql(is_durable=True) as server:
            yield server.url


async def measure_cpu_seconds(servers: Iterable[Any], work: Awaitable[T]) -> tuple[T, list[float]]:
    """Awaits `work`, and returns its result with the processor time that each server used."""

    def used(parent: psutil.Process) -> float:
        return sum(sum(each.cpu_times()[:4]) for each in [parent, *parent.children()])

    processes = [psutil.Process(server.process.pid) for server in servers]
    before = [*map(used, processes)]
    result = await work
    return result, [used(each) - then for each, then in zip(processes, before, strict=True)]
