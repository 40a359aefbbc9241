"""The real server, in a process of its own."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import django

from tests.support.waiting import eventually, free_port

ROOT = Path(__file__).parent.parent.parent
NO_RATE_LIMITS = {
    f"KROPKI_RATE_{name}": "100000 per minute"
    for name in ("GUESTS", "SIGN_UPS", "MESSAGES", "EXPORTS", "INVITATIONS")
}


class Server:
    may_log_errors = False
    tls = None

    def __init__(self, folder, command=(sys.executable, ROOT / "manage.py"), **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"server-{self.port}.log"
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "kropki_site.settings",
            "KROPKI_DATA_DIR": str(folder / "data"),
            **environment,
        }
        self._folder, self._command = folder, command
        self._backstage = None

    def start(self):
        self.launch()
        self.wait_until_ready()

    def launch(self):
        self._starts = self._logged().count("Kropki is at")
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self._command, "serve", "--port", str(self.port)],
                env=self.environment,
                cwd=self._folder,
                stdout=log,
                stderr=log,
            )

    def wait_until_ready(self):
        def is_ready():
            assert self.process.poll() is None, self._logged()
            return self._logged().count("Kropki is at") > self._starts

        eventually(is_ready, seconds=60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def manage(self, *arguments, **environment):
        command = [sys.executable, ROOT / "manage.py", *arguments]
        environment = self.environment | environment
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    def backstage(self, function, *args, **kwargs):
        """Calls a function in another process that has the server's database."""
        if self._backstage is None:
            context = multiprocessing.get_context("spawn")
            self._backstage = ProcessPoolExecutor(1, context, _set_up, [self.environment])
        return self._backstage.submit(function, *args, **kwargs).result(timeout=60)

    def leave_backstage(self):
        if self._backstage:
            self._backstage.shutdown()

    def _logged(self):
        return self.log.read_text() if self.log.exists() else ""

    def __enter__(self):
        if not hasattr(self, "process"):
            self.launch()
        self.wait_until_ready()
        return self

    def __exit__(self, *error):
        self.leave_backstage()
        self.kill()
        assert self.may_log_errors or " ERROR " not in self._logged(), self._logged()


def _set_up(environment):
    os.environ.update(environment)
    django.setup()
