"""`kropki bot` against a real server, with an engine that does as it is told."""

import os
import re
import subprocess
import sys
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx
import pytest

from kropki import Point
from kropki.sgf.record import read
from tests.site.test_play_from_here import draft
from tests.support import users
from tests.support.api import Program, revoke_tokens
from tests.support.bridge import Bridge
from tests.support.server import ROOT, Server
from tests.support.waiting import TIMEOUT_SECONDS, eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With every default rate."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def bot(server):
    return Program.new(server, is_bot=True)


@pytest.fixture
def person(server):
    return Program.new(server)


@pytest.fixture
def bridge(tmp_path, bot):
    return partial(Bridge, tmp_path, bot)


def answer_to(person, invitation):
    def closed():
        found = person.read(f"/invitations/{invitation}")
        return found["status"] != "open" and found

    return eventually(closed)


def sit_down_with(person, bot, **terms):
    return person.sit_at(
        answer_to(person, person.invite(bot, **{"colour": "blue", **terms}))["game"]
    )


def reply_to(table, move):
    seq = table.move(move) + 1
    return table.next("event", seq=seq)


def test_it_accepts_by_its_terms_and_waits_when_it_is_full(bridge, bot, person):
    with bridge("--sides", "9", "15", "--games", "1"):
        for terms in ({"variant": "old-standard"}, {"stakes": "rated"}, {"size": "9x16"}):
            assert answer_to(person, person.invite(bot, **terms))["status"] == "declined"
        first = sit_down_with(person, bot)
        waiting = person.invite(bot)
        assert answer_to(person, person.invite(bot, clock="days"))["status"] == "accepted"
        assert person.read(f"/invitations/{waiting}")["status"] == "open"
        first.do("abort")
        assert answer_to(person, waiting)["status"] == "accepted"
        [listed] = eventually(
            lambda: [each for each in person.read("/bots")["bots"] if each["nick"] == bot.nick]
        )
        assert listed["accepts"]["max_side"] == 15


def test_each_fault_of_the_engine_is_reported_and_the_game_goes_on(bridge, bot, person):
    steps = "json record crash move illegal garbled move error hang move illegal"
    with bridge("--timeout", "5", steps=steps) as running:
        table = sit_down_with(person, bot, size="20x20", clock="none")
        replies = [reply_to(table, f"{column}a") for column in "abcdefghijkl"]
    assert [each["dot"] for each in replies[:3]] == ["tt", "st", "rt"]
    assert [each["kind"] for each in replies] == ["move"] * 11 + ["end"]
    assert replies[-1]["result"] == "B+R"
    for report in (
        "crashed, after 'Segmentation",
        "illegal move, ZZ",
        "garbled",
        "no idea",
        "no answer in 5 s",
    ):
        assert report in running.said
    assert "\x1b" not in running.said
    assert bot.token not in running.said


def test_a_slow_engine_does_not_lose_on_time(bridge, bot, person):
    with bridge(steps="move slow").wait_until_connected() as running:
        table = sit_down_with(person, bot, minutes=0.25, seconds=0)
        replies = [reply_to(table, move) for move in ("aa", "ba", "ca")]
        eventually(lambda: running.questions)
    assert [each["kind"] for each in replies] == ["move"] * 3
    assert "late for the clock" in running.said
    assert 0 < float(re.search(r"MT\[(.*?)\]", running.questions[0])[1]) < 1


def test_it_answers_offers_and_stop(bridge, bot, person):
    with bridge("--variants", "territory", "no-territory") as running:
        table = sit_down_with(person, bot)
        reply_to(table, "aa")
        for kind, answer in (("count", "decline"), ("draw", "decline"), ("takeback", "takeback")):
            assert table.next("event", seq=table.do("offer", kind=kind) + 1)["kind"] == answer
        assert reply_to(table, "bb")["dot"] == "ii"
        assert [move.dot for move in next(read(running.questions[-1])).moves] == [Point(1, 1)]

        table = sit_down_with(person, bot, variant="no-territory")
        reply_to(table, "ee")
        table.do("stop")
        end = table.next("event", kind="end")
        assert (end["ending"], end["result"]) == ("both-stopped", "W+1")


def test_the_engine_is_shown_the_realms_of_a_game_from_a_position(server, bridge, bot):
    person = users.new_member(server)
    csrf = {"X-CSRFToken": person.http.cookies["csrftoken"]}
    position = person.http.post("/studies/position/", json={"tree": draft()}, headers=csrf).json()[
        "id"
    ]
    with bridge() as running:
        person.post(f"/invitations/new/?position={position}", opponent=bot.nick, colour="blue")
        [question] = eventually(lambda: running.questions)
    final = next(read(question)).final
    assert (final.board.score, final.to_move) == ((1, 0), "red")
    assert "C[" not in question


def test_restarted_with_ten_games_running_it_goes_back_to_all_of_them(bridge, bot, person):
    with bridge() as first:
        tables = [sit_down_with(person, bot) for _ in range(10)]
        first.process.kill()
    for table in tables:
        table.move("aa")
    with bridge() as second:
        assert [table.next("event", seq=2)["dot"] for table in tables] == ["ii"] * 10
        assert [reply_to(table, "bb")["dot"] for table in tables] == ["hi"] * 10
    assert "WARNING" not in second.said


def test_for_a_person_it_plays_only_the_games_that_it_accepted(server, tmp_path, person):
    owner = Program.new(server)
    own_game = person.start_game(owner)
    person.sit_at(own_game).move("aa")
    unfit = person.invite(owner, variant="no-territory")
    with Bridge(tmp_path, owner) as first:
        table = sit_down_with(person, owner)
        reply_to(table, "aa")
    with Bridge(tmp_path, owner) as second:
        reply_to(table, "bb")
    assert own_game not in first.said + second.said
    assert owner.read(f"/games/{own_game}")["length"] == 1
    assert owner.read(f"/invitations/{unfit}")["status"] != "declined"


def test_it_says_so_when_a_proxy_passes_no_sockets(server, tmp_path, bot):
    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            answer = httpx.get(
                server.url + self.path,
                headers={"Authorization": self.headers["Authorization"]},
                trust_env=False,
                timeout=TIMEOUT_SECONDS,
            )
            self.send_response_only(answer.status_code)
            self.end_headers()
            self.wfile.write(answer.content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        with Bridge(tmp_path, bot, "--url", f"http://127.0.0.1:{proxy.server_port}") as bridge:
            assert bridge.process.wait(TIMEOUT_SECONDS) == 1
        proxy.shutdown()
    assert "must pass on the Upgrade" in bridge.said


@pytest.mark.slow
def test_two_bridges_play_a_whole_game_across_a_restart_of_the_site(own_server, tmp_path):
    one, other = Program.new(own_server), Program.new(own_server, is_bot=True)
    with Bridge(tmp_path, one), Bridge(tmp_path, other):
        game = answer_to(other, other.invite(one, size="7x7"))["game"]
        eventually(lambda: one.read(f"/games/{game}")["length"] > 5)
        own_server.kill()
        own_server.start()
        eventually(lambda: one.read(f"/games/{game}")["ending"])
        assert one.read(f"/games/{game}")["ending"] in ("count", "full-board")


def test_it_ends_with_a_plain_message_when_it_cannot_go_on(server, tmp_path, person):
    reader = Program.of(users.new_member(server), "read")
    cases = {
        "missing, wrong or revoked": Bridge(tmp_path, Program(server, "kropki_wrong")),
        "This token cannot play": Bridge(tmp_path, reader),
        "Only a bot may play rated": Bridge(tmp_path, person, "--rated"),
        "Cannot start ./none: No such file": Bridge(tmp_path, person, engine=["./none"]),
    }
    for message, running in cases.items():
        with running:
            assert running.process.wait(TIMEOUT_SECONDS) == 1
            assert message in running.said


def test_it_ends_when_its_token_is_revoked(server, bridge, bot):
    with bridge().wait_until_connected() as running:
        server.backstage(revoke_tokens, bot.nick)
        assert running.process.wait(TIMEOUT_SECONDS) == 1
    assert "revoked" in running.said


def test_the_manual_s_bot_plays(server, bot, person):
    [source] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/programs/bots.md").read_text())
    environment = os.environ | {"KROPKI_TOKEN": bot.token, "no_proxy": "*"}
    with subprocess.Popen([sys.executable, "-c", source, server.url], env=environment) as process:
        try:
            table = sit_down_with(person, bot, size="5x5", variant="no-territory")
            for point in (x + y for x in "abcde" for y in "abcde"):
                answer = table.ask("move", position=table.position, move=point)
                if answer["type"] == "ack":
                    table.wait_for(answer["seq"] + 1)
            assert table.next("event", kind="end")["ending"] == "full-board"
        finally:
            process.kill()
