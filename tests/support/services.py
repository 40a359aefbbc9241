"""Throw-away PostgreSQL and Redis servers on free loopback ports."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import psycopg
import pytest

from tests.support.waiting import TIMEOUT_SECONDS, eventually, free_port, is_listening


class Service:
    def __init__(
        self, url, command, is_ready, user=None, log=os.devnull, stop_signal=signal.SIGTERM
    ):
        self.url = url
        self._command, self._is_ready, self._user = command, is_ready, user
        self._log, self._stop_signal = Path(log), stop_signal

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, user=self._user, cwd="/", stdout=log, stderr=log
            )
        try:
            eventually(lambda: self._is_ready() or self.process.poll() is not None)
            assert self.process.poll() is None, f"{self._command} ended: {self._log.read_text()}"
        except BaseException:
            self.process.kill()
            raise

    def stop(self, how=None):
        self.process.send_signal(how or self._stop_signal)
        self.process.wait(timeout=TIMEOUT_SECONDS)

    def frozen(self):
        return frozen(self.process)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()


@contextmanager
def frozen(process):
    """Stops a process and its children with SIGSTOP. Their connections stay open, and silent."""
    parent = psutil.Process(process.pid)
    parent.suspend()
    family = [*parent.children(recursive=True), parent]
    try:
        for each in family:
            with suppress(psutil.NoSuchProcess):
                each.suspend()
        yield
    finally:
        for each in family:
            with suppress(psutil.NoSuchProcess):
                each.resume()


@contextmanager
def holding_locks(database, statement):
    """Runs a statement in a transaction that stays open, as a vanished worker's would."""
    with psycopg.connect(database.url) as connection:
        connection.execute(statement)
        yield


def redis():
    program = shutil.which("redis-server")
    if not program:
        pytest.skip("needs redis-server: sudo apt-get install redis-server, or brew install redis")
    port = free_port()
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    return Service(f"redis://127.0.0.1:{port}", command, lambda: is_listening(port))


def postgresql_programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    if not any(found):
        pytest.skip("needs initdb: sudo apt-get install postgresql, or brew install postgresql")
    return Path(next(filter(None, found))).resolve().parent


@contextmanager
def postgresql(is_durable=False, copy_of=None):
    """Only a power cut or a benchmark could tell that the default does not wait for the disk.

    `copy_of` is a copy of the `folder` of one that was stopped.
    """
    programs = postgresql_programs()
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if copy_of:
            shutil.copytree(copy_of, folder, dirs_exist_ok=True)
        if user:
            subprocess.run(["chown", "-R", user, folder], check=True)
        if not copy_of:
            # The locale that knows least, so that nothing comes to depend on a better one.
            options = ["-A", "trust", "-U", "kropki", "-E", "UTF8", "--locale", "C", "-N"]
            create = [programs / "initdb", *options, folder]
            subprocess.run(create, user=user, cwd="/", check=True, capture_output=True)
        port = free_port()
        url = f"postgresql://kropki@127.0.0.1:{port}/postgres"
        run = [programs / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        run += [] if is_durable else ["-c", "fsync=off"]
        # On SIGTERM it would wait for its clients to leave.
        is_ready = partial(_accepts_connections, url)
        with Service(url, run, is_ready, user, stop_signal=signal.SIGINT) as service:
            service.folder = folder
            yield service


def _accepts_connections(url):
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True
