"""The computer's compiled code, which all tests share."""

import fcntl
import os
from pathlib import Path


def choose_cache():
    os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(".numba_cache").resolve()))


def load():
    """Of processes that call this at the same time, only one compiles."""
    from kropki.computer.player import warm_up

    cache = Path(os.environ["NUMBA_CACHE_DIR"])
    cache.mkdir(exist_ok=True)
    with (cache / "tests.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        warm_up()
