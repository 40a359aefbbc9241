"""`serve --reload`, on a copy of the site."""

import shutil
import signal
import sys
from contextlib import suppress

import psutil
import pytest

from kropki_site.reloader import watched_folders
from kropki_site.settings import INSTALLED_APPS
from tests.support.clients import Person
from tests.support.server import ROOT, Server
from tests.support.waiting import TIMEOUT_SECONDS, eventually, is_listening


@pytest.fixture
def copy(tmp_path):
    for folder in watched_folders():
        shutil.copytree(ROOT / folder, tmp_path / "copy" / folder)
    shutil.copy(ROOT / "manage.py", tmp_path / "copy")
    return tmp_path / "copy"


@pytest.fixture
def server(tmp_path, copy):
    # The harness puts `serve` and the port after its command.
    command = ["sh", "-c", 'exec "$@" --reload', "sh", sys.executable, copy / "manage.py"]
    server = Server(tmp_path, command)
    server.launch()
    supervisor = psutil.Process(server.process.pid)
    yield server
    with suppress(psutil.NoSuchProcess):
        for process in [supervisor, *supervisor.children(recursive=True)]:
            process.kill()
    server.process.wait()


def logged(server, text, times=1):
    eventually(lambda: server.log.read_text().count(text) >= times)


def test_every_app_of_the_site_is_watched():
    own = {name.partition(".")[0] for name in INSTALLED_APPS if not name.startswith("django")}
    assert own | {"kropki", "runtime"} <= set(watched_folders())


def test_the_server_follows_edits_outlives_a_syntax_error_and_leaves_nothing(server, copy):
    server.wait_until_ready()
    settings = copy / "kropki_site/settings.py"
    sound = settings.read_text()
    settings.write_text(f"{sound}def (\n")
    logged(server, "The server has failed")
    assert "SyntaxError" in server.log.read_text()
    assert not is_listening(server.port)

    for name in ("static/css/new.css", "kropki_site/locale/new.mo", "templates/robots.txt"):
        (copy / name).write_text("edited")
        logged(server, f"{name} changed")
    settings.write_text(sound)
    logged(server, "settings.py changed", times=2)
    logged(server, server.ready_line, times=2)
    visitor = Person(server).http
    assert visitor.get("/robots.txt").text == "edited"
    assert "DEBUG = True" not in visitor.get("/no/such/page/").text

    family = psutil.Process(server.process.pid).children(recursive=True)
    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(TIMEOUT_SECONDS) == 0
    assert not is_listening(server.port)
    eventually(lambda: not any(map(is_alive, family)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
