"""What the benchmarks share: a scratch site, real records, and a way to report."""

import asyncio
import os
import sys
import tempfile
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NoReturn

import django
from django.core.management import call_command

from kropki.computer import code_cache
from kropki.sgf.record import Record, read_file
from kropki_site.open_files import raise_open_file_limit


@contextmanager
def scratch_site(database_url: str = "") -> Iterator[None]:
    """Sets Django up on a new SQLite file, or on a database that the caller has set aside."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="kropki_site.settings",
            KROPKI_DATA_DIR=folder,
            DATABASE_URL=database_url,
            REDIS_URL="",
        )
        # As in the tests, so that no server starts by compiling the computer's search.
        os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(".numba_cache").resolve()))
        code_cache.mark_complete()
        raise_open_file_limit()
        django.setup()
        call_command("migrate", verbosity=0)
        yield


def real_records() -> dict[str, Record]:
    """Returns the records in KROPKI_RECORDS by file name, or exits if that is not set."""
    folder = os.environ.get("KROPKI_RECORDS")
    if not folder:
        print("Skipped: KROPKI_RECORDS names no folder of records.")
        sys.exit(0)
    return records_in(Path(folder))


@cache
def records_in(folder: Path) -> dict[str, Record]:
    return {
        path.name: record
        for path in sorted(folder.glob("*.sgf"))
        for record in read_file(path)
        if isinstance(record, Record)
    }


def time_call(work: Callable[[], object]) -> float:
    """Returns the seconds that one call of `work` takes."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(
    measure: str, ratio: float, maximum: float | None, details: str, minimum: float = 0
) -> bool:
    """Prints a figure beside its target, and returns whether it is met.

    The target is `maximum`, or `minimum` if that is None.
    """
    is_met = ratio >= minimum if maximum is None else ratio <= maximum
    target = f"at least {minimum:g}" if maximum is None else f"at most {maximum:g}"
    print(
        f"{measure}: {ratio:.3g} ({target}: {'met' if is_met else 'MISSED'}); {details}", flush=True
    )
    return is_met


def report_pairs(measure: str, pairs: Sequence[Sequence[float]], maximum: float) -> bool:
    """Reports the seconds of two cases that took turns, which evens out the machine's drift."""
    one, other = (median(each) * 1e3 for each in zip(*pairs, strict=True))
    return report(
        measure, median(a / b for a, b in pairs), maximum, f"{one:.2f} and {other:.2f} ms"
    )


def run_parts(*parts: Callable[[], bool | Coroutine[Any, Any, bool]]) -> NoReturn:
    """Runs the parts that the arguments name, or all of them, and exits with 1 on a miss."""
    by_name = {part.__name__: part for part in parts}
    results = (by_name[name]() for name in sys.argv[1:] or by_name)
    are_met = [each if isinstance(each, bool) else asyncio.run(each) for each in results]
    sys.exit(not all(are_met))
