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
    """A folder for this very source, since Numba misses a change to a callee in another file."""
    base = os.environ.get("NUMBA_CACHE_DIR") or _CORE / "__pycache__"
    return Path(base, _digest(b"".join(path.read_bytes() for path in _SOURCES)))


def is_complete() -> bool:
    return _receipt().exists()


def mark_complete() -> None:
    # Numba can load from a folder that cannot be written to.
    with suppress(OSError):
        _receipt().parent.mkdir(parents=True, exist_ok=True)
        _receipt().touch()


def _receipt() -> Path:
    """Named after everything else that makes Numba compile again."""
    causes = sys.version, version("numba"), [path.stat().st_mtime for path in _SOURCES]
    return folder() / f"complete-{_digest(repr(causes).encode())}"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
