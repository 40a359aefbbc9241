"""The command itself, from a checkout and from a wheel."""

import ast
import json
import os
import re
import socket
import stat
import subprocess
import sys
import sysconfig
from http.client import HTTPResponse
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support import forks
from tests.support.clients import Person
from tests.support.server import ROOT, Server, migration_files
from tests.support.waiting import TIMEOUT_SECONDS


def manage(*arguments, **environment):
    command = [sys.executable, ROOT / "manage.py", *arguments]
    environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "kropki_site.settings", **environment}
    return forks.run(command, environment, TIMEOUT_SECONDS)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With every default."""
    with Server(tmp_path_factory.mktemp("defaults")) as server:
        yield server


def test_the_defaults_are_safe(server):
    assert f"Kropki is at {server.url}/" in server.log.read_text()
    missing = Person(server).http.get("/no-such-page/")
    assert (missing.status_code, "URLconf" in missing.text) == (404, False)
    assert "default-src 'self'" in missing.headers["content-security-policy"]
    key = Path(server.environment["KROPKI_DATA_DIR"], "secret-key")
    assert len(key.read_text()) >= 50
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


def test_a_port_in_use_is_named(server, tmp_path):
    second = Server(tmp_path)
    second.port = server.port
    second.launch()
    assert second.process.wait(TIMEOUT_SECONDS) == 1
    assert "Address already in use" in second.log.read_text()
    assert "Traceback" not in second.log.read_text()


def test_it_stops_cleanly_with_a_socket_open(tmp_path):
    server = Server(tmp_path)
    # A fork leaves out part of Python's own shutdown.
    server.is_forked = False
    with server:
        Person(server).connect("/ws/lobby/").next("lobby")
        server.process.terminate()
        assert server.process.wait(TIMEOUT_SECONDS) == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://localhost/kropki"),
        ("REDIS_URL", "localhost:6379"),
        ("KROPKI_ORIGINS", "kropki.example"),
        ("EMAIL_URL", "mail.example"),
        ("EMAIL_URL", "smtp://mail.example:port"),
        ("KROPKI_PROXIES", "one"),
        ("KROPKI_PROXYS", "1"),
        ("KROPKI_RATE_GUESTS", "many"),
        ("KROPKI_DATA_DIR", os.devnull),
    ],
)
def test_a_bad_setting_is_named(name, value):
    run = manage("serve", "--port", "0", **{name: value})
    assert run.returncode == 1
    assert name in run.stderr
    assert "Traceback" not in run.stderr


def test_a_huge_request_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=TIMEOUT_SECONDS) as line:
        line.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n")
        response = HTTPResponse(line)
        response.begin()
        assert (response.status, response.headers["Access-Control-Allow-Origin"]) == (413, "*")
        assert json.load(response)["reason"] == "too-large"


@pytest.mark.parametrize("is_thorough", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_an_installed_wheel_serves_from_any_folder(tmp_path, is_thorough):
    """The thorough run builds it from the source archive, and starts with no database."""

    def run(*command):
        subprocess.run(command, check=True, capture_output=True, timeout=5 * TIMEOUT_SECONDS)

    venv = tmp_path / "venv"
    run(
        sys.executable,
        "-m",
        "build",
        *([] if is_thorough else ["--wheel"]),
        "--outdir",
        tmp_path,
        ROOT,
    )
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    [wheel] = tmp_path.glob("*.whl")
    migrations = {str(path.relative_to(ROOT)) for path in migration_files()}
    assert migrations <= set(ZipFile(wheel).namelist())
    run(sys.executable, "-m", "pip", "--python", venv, "install", "--no-deps", wheel)
    # The dependencies are borrowed from this environment, which does not hold Kropki itself.
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    server = Server(tmp_path, command=[venv / "bin" / "kropki"])
    server.copies_migrated_database = not is_thorough
    with server:
        blue, red = Person.guest(server), Person.guest(server)
        assert blue.sit_at(blue.start_game(red)).move("aa") == 1
        script = re.search(r'/static/[^"]+lobby\.js', blue.http.get("/").text)[0]
        assert "import" in blue.http.get(script).text
        assert blue.post("/games/import/", text="(;GM[40]SZ[9];B[aa])").is_redirect
        assert "Nowa gra" in blue.http.get("/", headers={"Accept-Language": "pl"}).text
        assert "Seating an engine" in blue.http.get("/api/docs").text


def test_the_documented_production_settings_pass_the_deployment_check():
    guide = (ROOT / "docs/operators/settings.md").read_text().partition("## In public")[2]
    documented = dict(re.findall(r"^(KROPKI_ORIGINS|KROPKI_HSTS\w+)=(\S+)", guide, re.MULTILINE))
    run = manage("check", "--deploy", "--fail-level", "WARNING", **documented)
    assert (run.returncode, run.stdout) == (0, "System check identified no issues (0 silenced).\n")


def test_variables_are_taken_as_they_are_written():
    names = "SECRET_KEY METRICS_TOKEN DEBUG PROXIES REDIS_URL CSRF_TRUSTED_ORIGINS"
    run = manage(
        *("shell", "--no-imports", "-c"),
        "from django.conf import settings;"
        f"print(repr([getattr(settings, name) for name in {names.split()}]))",
        KROPKI_SECRET_KEY="$HOME",
        KROPKI_METRICS_TOKEN=r"a\$b$",
        KROPKI_DEBUG="0",
        KROPKI_PROXIES="",
        REDIS_URL="",
        KROPKI_ORIGINS="https://A.example/, https://b.example https://c.example",
    )
    origins = [f"https://{name}.example" for name in "abc"]
    assert ast.literal_eval(run.stdout) == ["$HOME", r"a\$b$", False, 1, None, origins]
