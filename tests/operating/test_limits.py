"""Clients that misbehave, and a disk that fills, under a cap on the server's memory."""

import json
import logging
import resource
import socket
import sys
import threading
import time
from contextlib import suppress
from io import BytesIO

import psutil
import pytest
from PIL import Image

from games.play.policy import TIMED
from kropki_site.logs import RedactingFormatter
from realtime.workers import HEARTBEAT_TIMEOUT_MS
from runtime import timestamps
from tests.support.clients import Person, play
from tests.support.server import METRICS, NO_RATE_LIMITS, ROOT, Server
from tests.support.waiting import TIMEOUT_SECONDS, eventually

MB = 1024 * 1024
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's prlimit")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("capped")
    with Server(folder, **METRICS, **NO_RATE_LIMITS) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (700 * MB, 700 * MB))
        yield server


@pytest.fixture
def table(server):
    blue, red = Person.guest(server), Person.guest(server)
    game_id = blue.start_game(red)
    return blue.sit_at(game_id), red.sit_at(game_id)


@pytest.mark.slow
def test_a_low_limit_on_open_files_does_not_turn_people_away(tmp_path):
    command = ("sh", "-c", 'ulimit -Sn 64; exec "$@"', "sh", sys.executable, ROOT / "manage.py")
    with Server(tmp_path, command) as cramped:
        visitor = Person(cramped)
        lobbies = [visitor.connect("/ws/lobby/") for _ in range(80)]
        assert all(lobby.next("lobby")["settings"] for lobby in lobbies)


def test_a_socket_that_never_reads_is_closed_while_others_play(server, table):
    line = socket.socket()
    # The less that the system buffers, the sooner the server's own buffer fills.
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    line.settimeout(TIMEOUT_SECONDS)
    line.connect(("127.0.0.1", server.port))
    line.sendall(
        b"GET /ws/lobby/ HTTP/1.1\r\nHost: localhost\r\n"
        b"Upgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Key: a3JvcGtpa3JvcGtpa3JvcA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
    )
    assert line.recv(12) == b"HTTP/1.1 101"
    # Each refusal names the unknown fields, so the unread answers pile up quickly.
    unknown = {str(number) + "😀" * 59: 1 for number in range(10)}
    message = json.dumps({"type": "chat", "id": "\0" * 200, **unknown}).encode().ljust(30_000)
    frame = b"\x81\xfe" + len(message).to_bytes(2) + bytes(4) + message
    sent = []

    def send_without_reading():
        with suppress(ConnectionError), line:
            while len(sent) < 5000:
                line.sendall(frame)
                sent.append(1)

    sender = threading.Thread(target=send_without_reading)
    sender.start()
    play(*table, ["aa", "bb", "cc", "dd"])
    sender.join()
    assert len(sent) < 5000


@pytest.mark.parametrize(
    ("record", "limit"),
    [
        (b"(;GM[40]SZ[9]" + b"(" * (5 * MB - 20), "20000 nodes"),
        (b"(;GM[40]SZ[9]C" + b"[]" * (2 * MB) + b")", "200000 values"),
        (b"(;GM[1])" * (MB // 2), "At most 1000 games"),
        (b"(;GM[40]SZ[9]C[" + b"x" * 5 * MB + b"])", "at most 5 MB"),
    ],
    ids=["nesting", "values", "games", "bytes"],
)
def test_a_file_past_a_limit_is_refused_by_name(server, record, limit):
    page = Person(server).post("/games/import/", {"file": ("large.sgf", record)})
    assert (page.status_code, limit in page.text) == (400, True)


@pytest.mark.slow
def test_the_largest_avatar_fits(server):
    picture = BytesIO()
    Image.new("RGBA", (5000, 5000), "blue").save(picture, "PNG", compress_level=1)
    upload = {"avatar": ("me.png", picture.getvalue())}
    assert Person.member(server).post("/accounts/profile/", upload).is_redirect


def test_on_a_full_disk_a_move_is_refused_and_then_play_resumes(server, table):
    blue, red = table
    play(blue, red, ["aa", "bb"])
    process = psutil.Process(server.process.pid)
    # No file may then be written past its first byte, which SQLite sees as it would a full disk.
    process.rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    answer = blue.ask("move", position=blue.position, move="cc")
    process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert (answer["type"], answer["reason"]) == ("refused", "unavailable")
    play(blue, red, ["ee", "ff"])
    assert [event["dot"] for event in red.events if "dot" in event] == ["aa", "bb", "ee", "ff"]


def test_the_first_move_after_an_outage_does_not_pay_for_it(server):
    people = Person.guest(server), Person.guest(server)
    game_id = people[0].start_game(people[1], minutes="10", seconds="0")
    blue, red = (person.sit_at(game_id) for person in people)
    play(blue, red, ["aa", "bb"])
    process = psutil.Process(server.process.pid)
    process.rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    began = timestamps.now_ms()

    def seconds_since_heartbeat():
        return time.time() - server.metric("kropki_heartbeat_timestamp_seconds")

    eventually(lambda: seconds_since_heartbeat() > HEARTBEAT_TIMEOUT_MS / 1000)
    outage_ms = timestamps.now_ms() - began
    process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    blue.move("cc")
    assert [event["kind"] for event in blue.events] == ["move", "move", "downtime", "move"]
    *_, before, downtime, move = blue.events
    assert downtime["time_given"] >= outage_ms + TIMED.downtime_bonus_ms
    charged_ms = 600_000 - move["clock"]["blue"]
    assert charged_ms <= max(0, move["at"] - before["at"] - downtime["time_given"])


def test_metrics_need_their_token(server, table):
    play(*table, ["aa"])
    http = Person(server).http
    assert http.get("/metrics", headers={"Authorization": "Bearer x"}).status_code == 404
    text = http.get("/metrics", headers={"Authorization": "Bearer sezam"}).text
    assert 'kropki_commands_total{answer="ack"}' in text
    assert float(text.partition("\nkropki_sockets ")[2].split()[0]) >= 2


def test_a_log_line_keeps_no_secret():
    text = (
        "Error: /accounts/password/reset/7/abc-123/ /accounts/email/confirm/x:y/ redis://:pw@host"
    )
    line = RedactingFormatter().format(logging.makeLogRecord({"msg": text}))
    assert line.endswith("/accounts/password/reset/… /accounts/email/confirm/… redis://…@host")
