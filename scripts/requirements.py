"""Prints a requirements file as this machine can install it. It needs only Python itself."""

import platform
import re
import sys
from collections.abc import Iterator
from pathlib import Path

_COMPUTER = re.compile(r"(numba|onnxruntime)\b")
_OLDEST_MACOS = 14


def for_this_machine(file: Path) -> list[str]:
    return [line for line in read(file) if not _COMPUTER.match(line) or _has_computer_wheels()]


def read(file: Path) -> Iterator[str]:
    """Yields each requirement, those of included files too."""
    for line in file.read_text().splitlines():
        line = line.partition("#")[0].strip()
        if line.startswith("-r "):
            yield from read(file.parent / line.removeprefix("-r "))
        elif line:
            yield line


def _has_computer_wheels() -> bool:
    """Checks what environment markers cannot: the C library, and the release of macOS."""
    if sys.platform == "darwin":
        return int(platform.mac_ver()[0].partition(".")[0]) >= _OLDEST_MACOS
    return sys.platform != "linux" or platform.libc_ver()[0] == "glibc"


if __name__ == "__main__":
    sys.stdout.writelines(f"{line}\n" for line in for_this_machine(Path(sys.argv[1])))
