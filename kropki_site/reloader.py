"""`serve --reload`: runs the server as a child, and replaces it whenever a file changes.

This process loads neither the settings nor any app, so a fault in them cannot end it. Django's
`run_with_reloader` would run the server in a thread, where it gets no signals to stop gracefully.
"""

import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

POLL_SECONDS = 1
STOP_TIMEOUT_SECONDS = 15
_ROOT = Path(__file__).resolve().parent.parent
_NOT_SERVED = ("tests", "benchmarks", "training")
# A server that was told to stop, and one that was given a wrong option.
_FINAL_STATUSES = (0, 2)
_FAILED = "The server has failed. It starts again on the next edit. Ctrl+C quits.\n"

_Snapshot = set[tuple[Path, float]]


def run(command: list[str]) -> int:
    """Keeps the command running until a signal comes, and returns the exit status."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        before = _snapshot()
        while True:
            server = subprocess.Popen(command)
            try:
                changed = _wait_for_edit(server, before)
            finally:
                _stop(server)
            if not changed:
                return server.returncode
            # First, so that any edit which follows the report gets a report of its own.
            before = _snapshot()
            sys.stderr.write(f"{changed.relative_to(_ROOT)} changed. Restarting.\n")
    return 0


def watched_folders() -> list[str]:
    # An installed copy lies among other people's packages, and has its templates in this one.
    if not (_ROOT / "manage.py").exists():
        return ["kropki_site"]
    packages = [path.parent.name for path in _ROOT.glob("*/__init__.py")]
    return [*set(packages).difference(_NOT_SERVED), "templates", "static", "docs/programs"]


def _wait_for_edit(server: subprocess.Popen[bytes], before: _Snapshot) -> Path | None:
    """Returns a file that was edited, added or removed, or None if it is time to end."""
    has_failed = False
    while server.poll() not in _FINAL_STATUSES:
        if changes := before ^ _snapshot():
            return min(changes)[0]
        if server.returncode and not has_failed:
            has_failed = True
            sys.stderr.write(_FAILED)
        time.sleep(POLL_SECONDS)
    return None


def _snapshot() -> _Snapshot:
    files = set()
    for folder in watched_folders():
        # Editors keep their own files under names that begin with . or # or end with ~.
        for path in (_ROOT / folder).rglob("[!.#]*.*[!~]"):
            if "__pycache__" not in path.parts:
                with suppress(FileNotFoundError):
                    files.add((path, path.stat().st_mtime))
    return files


def _stop(server: subprocess.Popen[bytes]) -> None:
    server.terminate()
    try:
        server.wait(STOP_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()
