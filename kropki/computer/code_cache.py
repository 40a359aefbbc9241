"""Where the compiled search is kept, and whether all of it is there. It does not load Numba."""

import hashlib
import os
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

_CORE = Path(__file__).parent / "core"
_SOURCES = sorted(_CORE.glob("*.py"))


def folder() -> Path:
    """Returns the cache folder, which is named after a hash of all the compiled source.

    Numba alone would miss a change to a callee in another file.
    """
    base = os.environ.get("NUMBA_CACHE_DIR") or _CORE / "__pycache__"
    return Path(base, _digest(b"".join(path.read_bytes() for path in _SOURCES)))


def is_complete() -> bool:
    """Whether `mark_complete` was called for this source, this Python and this Numba."""
    return _marker_file().exists()


def mark_complete() -> None:
    # Numba can load from a folder that cannot be written to.
    with suppress(OSError):
        _marker_file().parent.mkdir(parents=True, exist_ok=True)
        _marker_file().touch()


def _marker_file() -> Path:
    """Returns the marker's path, which changes with everything that makes Numba compile again."""
    cache_key = sys.version, version("numba"), [path.stat().st_mtime for path in _SOURCES]
    return folder() / f"complete-{_digest(repr(cache_key).encode())}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
