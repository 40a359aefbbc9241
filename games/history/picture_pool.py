"""Makes bitmaps in child processes, since Pillow draws with the interpreter's lock held."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from django.core.cache.backends.locmem import LocMemCache

from runtime import page_slots
from runtime.bulkhead import Overloaded
from runtime.process_pool import ProcessFailed, ProcessPool

T = TypeVar("T")

# A crowded board takes about 150 KB, and so does a long game's GIF.
MAX_CACHED_PICTURES = 100
_TIMEOUT_SECONDS = 20

STILLS = ProcessPool(1, name="pictures")
# A GIF takes as long as dozens of stills, for which a messenger waits only a few seconds.
ANIMATIONS = ProcessPool(1, name="animations")
_cache = LocMemCache("pictures", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": MAX_CACHED_PICTURES}})


def run(job: Callable[[], T], pool: ProcessPool = STILLS) -> T:
    """Raises `Overloaded`, also if the child dies or overruns."""
    try:
        return pool.call(job, seconds=_TIMEOUT_SECONDS)
    except ProcessFailed:
        raise Overloaded from None


def cached(draw: Callable[[T], bytes], subject: T, pool: ProcessPool = STILLS) -> bytes:
    """Raises `Overloaded`. The key is what the picture shows, so no entry ever goes stale."""
    key = hashlib.sha256(repr(subject).encode()).hexdigest()
    picture: bytes | None = _cache.get(key)
    if picture is None:
        with page_slots.released(pool.bulkhead, is_paced=True):
            # Someone ahead in the queue may have asked for the same one.
            if (picture := _cache.get(key)) is None:
                picture = run(partial(draw, subject), pool)
                _cache.set(key, picture)
    return picture
