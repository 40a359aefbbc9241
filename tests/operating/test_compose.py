"""deploy/compose.yaml as Docker Compose reads it, which needs no container engine."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.server import ROOT


def compose_command():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            run = subprocess.run([*command, "version"], capture_output=True, text=True)
            # Version 1 calls itself docker-compose.
            if run.stdout.startswith("Docker Compose"):
                return command
    pytest.skip("needs Docker Compose 2: Docker's plugin, or conda-forge's docker-compose")


def test_every_setting_in_the_env_file_reaches_both_workers(tmp_path):
    chosen = {
        "KROPKI_ORIGINS": "https://kropki.example",
        "KROPKI_EMAIL_FROM": "Kropki <kropki@example.org>",
        "KROPKI_METRICS_TOKEN": "a #b",
        "KROPKI_HSTS_PRELOAD": "1",
        "KROPKI_RATE_GUESTS": "5 per hour",
        "EMAIL_URL": "smtp://mail.example",
    }
    written = chosen | {"POSTGRES_PASSWORD": "abc", "KROPKI_DATA_DIR": "/outside/the/volume"}
    (tmp_path / ".env").write_text("".join(f"{key}='{value}'\n" for key, value in written.items()))
    shutil.copy(ROOT / "deploy/compose.yaml", tmp_path)
    command = [*compose_command(), "config", "--format", "json"]
    bare = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    services = json.loads(subprocess.check_output(command, cwd=tmp_path, env=bare))["services"]
    fixed = {"DATABASE_URL": "postgresql://kropki:abc@database/kropki", "KROPKI_DATA_DIR": "/data"}
    for worker in ("first", "second"):
        assert (chosen | fixed).items() <= services[worker]["environment"].items()
