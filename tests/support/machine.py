"""The files that docs/operators/install.md installs, in a temporary folder and on loopback."""

import os
import re
import shlex
import shutil
import ssl
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.https import GUEST_RATE
from tests.support.server import ROOT
from tests.support.services import Service
from tests.support.waiting import free_port, is_listening

UNITS = ["kropki.service", "kropki-backup.service", "kropki-backup.timer"]
# Caddy is to ask no authority for a certificate, and to change nothing on this machine.
LOCAL_ONLY = "local_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"


def program(name, package):
    return shutil.which(name) or pytest.skip(f"needs {name}: sudo apt-get install {package}")


class Machine:
    def __init__(self, root):
        self.root, self.port, self.https_port = root, free_port(), free_port()
        self.kropki = root / "opt/kropki/.venv/bin/kropki"
        self.kropki.parent.mkdir(parents=True)
        self.kropki.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/manage.py" "$@"\n')
        self.kropki.chmod(0o755)
        (root / "etc").mkdir()
        for name in (*UNITS, "kropki.env", "Caddyfile"):
            text = (ROOT / "deploy" / name).read_text()
            text = re.sub(r"/(opt|etc|var/lib)/kropki", rf"{root}\g<0>", text)
            text = re.sub(r"(?<=[ :])8000\b", str(self.port), text)
            text = text.replace("kropki.example", f"127.0.0.1:{self.https_port}")
            (root / "etc" / name).write_text(text)

    def setting(self, unit, name):
        return re.search(rf"^{name}=(.*)", (self.root / "etc" / unit).read_text(), re.MULTILINE)[1]

    def command(self, unit, *arguments):
        """The unit's command line, or `kropki` with the arguments, in the unit's environment."""
        line = [self.kropki, *arguments] if arguments else self.setting(unit, "ExecStart").split()
        file = Path(self.setting(unit, "EnvironmentFile"))
        variables = shlex.split(file.read_text(), comments=True)
        variables += [f"{name}={value}" for name, value in GUEST_RATE.items()]
        variables += [f"NUMBA_CACHE_DIR={os.environ['NUMBA_CACHE_DIR']}"]
        return ["env", "-i", *variables, *line]

    def run(self, *arguments, unit="kropki.service"):
        command = self.command(unit, *arguments)
        return subprocess.run(command, cwd="/", capture_output=True, text=True, timeout=120)

    def service(self):
        return Service("", self.command("kropki.service"), lambda: is_listening(self.port))

    @contextmanager
    def caddy(self):
        file, self.caddy_log = self.root / "etc/Caddyfile", self.root / "caddy.log"
        assert "\tadmin off\n" in file.read_text()
        file.write_text(file.read_text().replace("admin off", f"admin off\n{LOCAL_ONLY}"))
        command = ["env", "-i", f"HOME={self.root}", program("caddy", "caddy"), "run", "--config"]

        def is_ready():
            # Caddy logs that it has a certificate a moment before it serves it.
            with suppress(OSError):
                return ssl.get_server_certificate(("127.0.0.1", self.https_port), timeout=5)

        url = f"https://127.0.0.1:{self.https_port}"
        with Service(url, [*command, file], is_ready, log=self.caddy_log):
            [authority] = self.root.rglob("root.crt")
            yield SimpleNamespace(url=url, tls=ssl.create_default_context(cafile=authority))
