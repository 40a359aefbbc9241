"""What `serve` changes in Daphne and Twisted.

test_limits.py has the client that never reads, and test_bounds.py the stream that fails.
"""

import asyncio
import json
import os
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPResponse

import psutil
import pytest
from django.conf import settings
from websockets.client import ClientProtocol
from websockets.frames import Opcode
from websockets.uri import parse_uri

from tests.support.clients import Person
from tests.support.server import METRICS, ROOT, Server
from tests.support.waiting import TIMEOUT_SECONDS, eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    command = (sys.executable, "-m", "tests.operating.stepped_server")
    folder = tmp_path_factory.mktemp("stepped")
    with Server(folder, command, PYTHONPATH=str(ROOT), **METRICS) as server:
        yield server


def test_a_crowd_can_connect_while_the_server_is_busy(server):
    process = psutil.Process(server.process.pid)
    with ExitStack() as stack:
        process.suspend()
        stack.callback(process.resume)
        for _ in range(120):
            stack.enter_context(
                socket.create_connection(("127.0.0.1", server.port), timeout=TIMEOUT_SECONDS)
            )


def test_only_django_parses_a_form(server):
    """Twisted would refuse this one before Django could say that the address takes no posts."""
    headers = {"Content-Type": "multipart/form-data; boundary=edge"}
    assert Person(server).http.post("/nowhere/", content="x", headers=headers).status_code == 404


@pytest.mark.parametrize("is_chunked", [False, True])
def test_an_oversized_body_is_refused_before_it_has_all_come(server, is_chunked):
    size = settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1
    chunked = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n" % size + bytes(size)
    with socket.create_connection(("127.0.0.1", server.port), timeout=TIMEOUT_SECONDS) as line:
        line.sendall(b"POST /games/import/ HTTP/1.1\r\nHost: localhost\r\n")
        line.sendall(chunked if is_chunked else b"Content-Length: %d\r\n\r\n" % size)
        response = HTTPResponse(line)
        response.begin()
        assert (response.status, json.load(response)["reason"]) == (413, "too-large")


def fail_the_first_check():
    from daphne.server import Server as Daphne

    def fail(_server):
        Daphne.application_checker = lambda _server: sys.stderr.write("Checked again\n")
        raise LookupError

    Daphne.application_checker = fail


def test_the_check_of_connections_outlives_an_error(tmp_path):
    with Server(tmp_path, prepare=fail_the_first_check) as server:
        server.may_log_errors = True
        eventually(lambda: "Checked again" in server.log.read_text())


def write_little_at_once_and_log_polls():
    from twisted.internet.abstract import FileDescriptor

    add_writer = asyncio.SelectorEventLoop.add_writer

    def log_and_add(*arguments):
        os.write(2, b"Polling\n")
        add_writer(*arguments)

    FileDescriptor.SEND_LIMIT, asyncio.SelectorEventLoop.add_writer = 2000, log_and_add


def test_a_connection_is_polled_only_for_what_one_write_leaves_over(tmp_path):
    with Server(tmp_path, prepare=write_little_at_once_and_log_polls) as server:
        http = Person(server).http
        assert http.get("/healthz").is_success
        assert "Polling" not in server.log.read_text()
        page = http.get("/", headers={"Accept-Encoding": "identity"})
        assert page.text.rstrip().endswith("</html>")
        assert "Polling" in server.log.read_text()


def opcodes_sent_to_a_silent_socket(server, path):
    """Returns when the server has dropped it."""
    protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{server.port}{path}"))
    protocol.send_request(protocol.connect())
    with socket.create_connection(("127.0.0.1", server.port), timeout=TIMEOUT_SECONDS) as line:
        line.sendall(b"".join(protocol.data_to_send()))
        with suppress(ConnectionResetError):
            while data := line.recv(65536):
                protocol.receive_data(data)
    _handshake, *frames = protocol.events_received()
    return [frame.opcode for frame in frames]


def test_a_refused_socket_has_time_to_answer_the_close(server):
    began = time.monotonic()
    assert opcodes_sent_to_a_silent_socket(server, "/nowhere/") == [Opcode.TEXT, Opcode.CLOSE]
    assert time.monotonic() - began >= 2


def test_after_a_step_of_the_clock_a_silent_socket_gets_one_ping_and_is_dropped(server):
    server.process.send_signal(signal.SIGUSR1)
    assert opcodes_sent_to_a_silent_socket(server, "/ws/lobby/").count(Opcode.PING) == 1


def test_a_request_that_waits_does_not_keep_the_server_from_stopping(server):
    http = Person(server).http
    assert http.get("/studies/new.png?size=5x5").is_success
    for child in server.children():
        child.suspend()
    server.may_log_errors = True
    with ThreadPoolExecutor(2) as threads:
        for size in ("6x6", "7x7"):
            threads.submit(Person(server).http.get, f"/studies/new.png?size={size}")
        eventually(lambda: server.metric('kropki_requests{kind="pictures"}') == 2)
        server.process.terminate()
        assert server.process.wait(timeout=TIMEOUT_SECONDS) == 0
