"""Makes bitmaps in a child process, since Pillow draws with the interpreter's lock held."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from django.core.cache.backends.locmem import LocMemCache

from games.history import pictures
from kropki.diagram import Diagram
from runtime import page_slots
from runtime.bulkhead import Overloaded
from runtime.process_pool import ProcessFailed, ProcessPool

T = TypeVar("T")

# A crowded board takes about 150 KB.
MAX_CACHED_PICTURES = 100
_TIMEOUT_SECONDS = 20

_pool = ProcessPool(1, name="pictures")
_cache = LocMemCache("pictures", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": MAX_CACHED_PICTURES}})


def run(job: Callable[[], T]) -> T:
    """Raises `Overloaded`, also if the child dies or overruns."""
    try:
        return _pool.call(job, seconds=_TIMEOUT_SECONDS)
    except ProcessFailed:
        raise Overloaded from None


def cached_png(diagram: Diagram) -> bytes:
    """Raises `Overloaded`. The key is what the picture shows, so no entry ever goes stale."""
    key = hashlib.sha256(repr(diagram).encode()).hexdigest()
    png: bytes | None = _cache.get(key)
    if png is None:
        with page_slots.released(_pool.bulkhead):
            # Someone ahead in the queue may have asked for the same one.
            if (png := _cache.get(key)) is None:
                png = run(partial(pictures.png, diagram))
                _cache.set(key, png)
    return png
