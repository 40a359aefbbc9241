"""`kropki bot`, in a process of its own."""

import sys

from tests.support.clients import fresh_nick
from tests.support.forks import Fork
from tests.support.server import ROOT
from tests.support.waiting import TIMEOUT_SECONDS, eventually


class Bridge:
    def __init__(self, folder, account, *options, steps="move", engine=None):
        name = fresh_nick("bridge")
        self._log, self._questions = folder / f"{name}.log", folder / f"{name}.sgf"
        engine = engine or [
            sys.executable,
            "-m",
            "tests.support.engine",
            self._questions,
            *steps.split(),
        ]
        # Nothing listens there, since it must need no database.
        settings = {"KROPKI_TOKEN": account.token, "DATABASE_URL": "postgresql://127.0.0.1:1/none"}
        command = [sys.executable, ROOT / "manage.py", "bot", "--url", account.server.url, *options]
        environment = account.server.environment | settings
        self.process = Fork([*command, "--", *engine], environment, ROOT, self._log, self._log)

    @property
    def said(self):
        return self._log.read_text()

    @property
    def questions(self):
        return self._questions.read_text().splitlines() if self._questions.exists() else []

    def wait_until_connected(self):
        eventually(lambda: "Connected to" in self.said or self.process.poll() is not None)
        assert self.process.poll() is None, self.said
        return self

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait(TIMEOUT_SECONDS)
        print(self.said)
        assert "Traceback" not in self.said
