"""Python programs, forked from a process that has made their slowest imports already."""

import multiprocessing
import os
import pickle
import runpy
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from runtime import child_process

context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload(["tests.support.preload"])


class Fork:
    """Like `subprocess.Popen` of `python script` or `python -m module`, with output to files.

    `prepare` is called in the new process before the program, with Django set up.
    """

    def __init__(self, command, environment, cwd, stdout, stderr, prepare=None):
        assert command[0] == sys.executable
        self.args = [*map(str, command[1:])]
        # Unpickling imports its module, which has to wait until Django is set up.
        pickled = prepare and pickle.dumps(prepare)
        arguments = self.args, environment, cwd, stdout, stderr, pickled
        for path in (stdout, stderr):
            path.touch()
        # A daemon, so that one which a failed test leaves behind ends with the run.
        self._process = context.Process(target=_run, args=arguments, daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def run(command, environment, timeout):
    """Like `subprocess.run`, with the output captured as text."""
    with TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        process = Fork(command, environment, Path.cwd(), *outputs)
        try:
            status = process.wait(timeout)
        finally:
            process.kill()
        return subprocess.CompletedProcess(command, status, *map(Path.read_text, outputs))


def set_up_django(environment):
    import django

    _take_over(environment)
    django.setup()


def _take_over(environment):
    from django.conf import settings

    assert not settings.configured, "one of the imports in preload.py has read the settings"
    os.environ.clear()
    os.environ.update(environment)


def _run(arguments, environment, cwd, stdout, stderr, prepare):
    for stream, path in ((1, stdout), (2, stderr)):
        with path.open("a") as file:
            os.dup2(file.fileno(), stream)
    os.chdir(cwd)
    # A daemon may have no children.
    multiprocessing.current_process().daemon = False
    child_process.serve = _serve_at_normal_priority
    if prepare:
        set_up_django(environment)
        pickle.loads(prepare)()
    else:
        _take_over(environment)
    if arguments[0] == "-m":
        sys.argv = arguments[1:]
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        sys.argv = arguments
        runpy.run_path(sys.argv[0], run_name="__main__")


def _serve_at_normal_priority(pipe):
    """Beside the other tests, a server's child would otherwise get a tenth of its share of CPU."""
    child_process.NICENESS = 0
    child_process.serve(pipe)
