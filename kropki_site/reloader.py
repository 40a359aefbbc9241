"""`serve --reload`: runs the server as a child, and replaces it whenever a file changes.

This process loads neither the settings nor any app, so a fault in them cannot end it. Django's
`run_with_reloader` would run the server in a thread, where it gets no signals to stop gracefully.
"""

import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from django.utils.autoreload import StatReloader

# In a wheel, the last three are inside kropki_site.
WATCHED_FOLDERS = (
    *("kropki", "runtime", "kropki_site", "accounts", "notifications", "games", "studies"),
    *("tournaments", "puzzles", "bots", "players", "templates", "static", "docs/programs"),
)
STOP_TIMEOUT_SECONDS = 15
_ROOT = Path(__file__).resolve().parent.parent
# A server that was told to stop, and one that was given a wrong option.
_FINAL_STATUSES = (0, 2)


def run(command: list[str]) -> int:
    """Keeps the command running until a signal comes, and returns the exit status."""
    return _Reloader(command).supervise()


class _FolderWatcher(StatReloader):
    def watched_files(self, include_globs: bool = True) -> Iterator[Path]:
        """Leaves out the modules that this process has loaded, which are not the server's."""
        for folder in WATCHED_FOLDERS:
            # Editors keep their own files under names that begin with . or # or end with ~.
            for path in (_ROOT / folder).rglob("[!.#]*.*[!~]"):
                if "__pycache__" not in path.parts:
                    yield path


class _Reloader:
    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._is_stopping = False
        self._watcher = _FolderWatcher()

    def supervise(self) -> int:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)
        before = self._snapshot()
        while not self._is_stopping:
            server = subprocess.Popen(self._command)
            try:
                changed = self._wait_for_edit(server, before)
            finally:
                _stop(server)
            if not changed:
                return 0 if self._is_stopping else server.returncode
            # First, so that any edit which follows the report gets a report of its own.
            before = self._snapshot()
            _report(f"{changed.relative_to(_ROOT)} changed. Restarting.")
        return 0

    def _on_signal(self, *_: object) -> None:
        self._is_stopping = True

    def _wait_for_edit(
        self, server: subprocess.Popen[bytes], before: set[tuple[Path, float]]
    ) -> Path | None:
        """Returns a file that was edited, added or removed, or None if it is time to end."""
        has_failed = False
        while True:
            time.sleep(self._watcher.SLEEP_TIME)
            if self._is_stopping or server.poll() in _FINAL_STATUSES:
                return None
            if changes := before ^ self._snapshot():
                return min(changes)[0]
            if server.returncode and not has_failed:
                has_failed = True
                _report("The server has failed. It starts again on the next edit. Ctrl+C quits.")

    def _snapshot(self) -> set[tuple[Path, float]]:
        return set(self._watcher.snapshot_files())


def _stop(server: subprocess.Popen[bytes]) -> None:
    server.terminate()
    try:
        server.wait(STOP_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()


def _report(text: str) -> None:
    sys.stderr.write(f"{text}\n")
