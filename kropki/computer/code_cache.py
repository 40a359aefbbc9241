"""Where the compiled search is kept, and whether all of it is there. It does not load Numba."""

import hashlib
import os
import platform
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

_CORE = Path(__file__).parent / "core"
_SOURCES = sorted(_CORE.glob("*.py"))
_CPUINFO = Path("/proc/cpuinfo")
# The lines there that say which instructions a CPU has, on x86 and on Arm. Others, such as its
# speed, change while it runs.
_CPUINFO_FIELDS = (
    *("vendor_id", "cpu family", "model", "flags"),
    *("CPU implementer", "CPU part", "Features"),
)
_NUMBA_CPU_VARIABLES = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX")


def folder() -> Path:
    """Returns the cache folder, which is named after a hash of all the compiled source.

    Numba alone would miss a change to a callee in another file.
    """
    base = os.environ.get("NUMBA_CACHE_DIR") or _CORE / "__pycache__"
    return Path(base, _digest(b"".join(path.read_bytes() for path in _SOURCES)))


def is_complete() -> bool:
    """Whether `mark_complete` was called for this source, Python, Numba and kind of CPU."""
    return _marker_file().exists()


def mark_complete() -> None:
    # Numba can load from a folder that cannot be written to.
    with suppress(OSError):
        _marker_file().parent.mkdir(parents=True, exist_ok=True)
        _marker_file().touch()


def _marker_file() -> Path:
    """Returns the marker's path, which changes with everything that makes Numba compile again."""
    cache_key = (
        [sys.version, version("numba"), version("llvmlite")],
        [path.stat().st_mtime for path in _SOURCES],
        [platform.machine(), _cpu_description(), *map(os.environ.get, _NUMBA_CPU_VARIABLES)],
    )
    return folder() / f"complete-{_digest(repr(cache_key).encode())}"


def _cpu_description() -> str:
    """Asks the system and not LLVM, which is too large to load into a web process."""
    try:
        if sys.platform == "darwin":
            command = ["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(command, text=True)
        lines = set(_CPUINFO.read_text().splitlines())
    except (OSError, subprocess.CalledProcessError):
        return platform.processor()
    return "\n".join(
        sorted(each for each in lines if each.split(":")[0].strip() in _CPUINFO_FIELDS)
    )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
