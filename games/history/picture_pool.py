"""Makes bitmaps in a child process, since Pillow draws with the interpreter's lock held."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from django.core.cache.backends.locmem import LocMemCache

from games.history import pictures
from kropki.diagram import Diagram
from runtime import page_slots
from runtime.bulkhead import Bulkhead, Overloaded
from runtime.process_pool import ProcessFailed, ProcessPool

T = TypeVar("T")

PICTURES = Bulkhead("pictures", slots=1, max_per_client=50, max_requests=100)
# A crowded board takes about 150 KB.
MAX_CACHED_PICTURES = 100
_TIMEOUT_SECONDS = 20

_pool = ProcessPool(1, stays_warm=False)
_cache = LocMemCache("pictures", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": MAX_CACHED_PICTURES}})


def run(job: Callable[[], T]) -> T:
    """Raises `Overloaded`, also if the child dies or overruns."""
    with page_slots.exchanged_for(PICTURES):
        return _run_in_slot(job)


def cached_png(diagram: Diagram) -> bytes:
    """Raises `Overloaded`. The key is what the picture shows, so no entry ever goes stale."""
    key = hashlib.sha256(repr(diagram).encode()).hexdigest()
    png: bytes | None = _cache.get(key)
    if png is None:
        with page_slots.exchanged_for(PICTURES):
            # Someone ahead in the queue may have asked for the same one.
            if (png := _cache.get(key)) is None:
                png = _run_in_slot(partial(pictures.png, diagram))
                _cache.set(key, png)
    return png


def _run_in_slot(job: Callable[[], T]) -> T:
    try:
        return _pool.run(job, seconds=_TIMEOUT_SECONDS).result()
    except ProcessFailed:
        raise Overloaded from None
