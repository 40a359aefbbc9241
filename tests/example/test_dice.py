"""The architecture page's example, on a site that has only added it to its apps."""

import json
import re
from pathlib import Path
from urllib.parse import urljoin

import pytest

from tests.support.clients import Person
from tests.support.server import NO_RATE_LIMITS, ROOT, Server

APP = Path(__file__).parent / "dice"
FILES = ("models.py", "live.py", "urls.py", "templates/dice/table.html", "static/dice/table.js")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    settings = {"DJANGO_SETTINGS_MODULE": "tests.example.settings", **NO_RATE_LIMITS}
    server = Server(tmp_path_factory.mktemp("dice"), **settings)
    # The copied static files would lack the app's.
    server.copies_migrated_database = False
    with server:
        yield server


def test_the_page_and_all_its_scripts_are_served(server):
    http = Person.guest(server).http
    page = http.get("/dice/first/").text
    assert 'id="chat"' in page
    script = re.search(r'src="([^"]+/dice/table\.js)"', page)[1]
    imported = re.findall(r'from "(.+)"', http.get(script).text)
    assert [http.get(urljoin(script, path)).status_code for path in imported] == [200, 200]


def test_everyone_gets_each_roll_once_and_catches_up(server):
    ala, ola = (Person.guest(server) for _ in range(2))
    thrower, watcher = (person.connect("/ws/dice/rolls/") for person in (ala, ola))
    assert watcher.next("presence", nicks=sorted([ala.nick, ola.nick]))
    for request_id in ("first", "first", "second"):
        thrower.raw.send(json.dumps({"type": "throw", "id": request_id}))
        assert thrower.answer_to(request_id)["type"] == "ack"
    rolls = [watcher.next("roll") for _ in range(2)]
    assert [roll["seq"] for roll in rolls] == [1, 2]
    returned = ola.connect("/ws/dice/rolls/?after=1")
    assert returned.next("roll") == rolls[1]
    assert returned.ask("throw")["type"] == "ack"
    assert watcher.next("roll")["seq"] == 3


def test_each_table_has_a_chat_whose_lines_can_be_reported(server):
    author, reader = Person.guest(server), Person.guest(server)
    for table in ("other", "talk"):
        assert author.connect(f"/ws/dice/{table}/").ask("chat", text=table)["type"] == "ack"
    update = reader.connect("/ws/dice/talk/").next("chat")
    [line] = update["lines"]
    assert line["text"] == "talk"
    assert reader.http.get(f"/chat/{update['key']}/{line['id']}/report/").status_code == 200
    assert reader.connect(f"/ws/dice/{'x' * 64}/").ask("chat", text="hej")["reason"] == "not-found"


def test_the_architecture_page_shows_the_whole_example():
    page = (ROOT / "docs/contributors/architecture.md").read_text(encoding="utf-8")
    sources = {name: (APP / name).read_text(encoding="utf-8") for name in FILES}
    assert [name for name, source in sources.items() if source not in page] == []
    assert sum(bool(line) for source in sources.values() for line in source.splitlines()) < 60
