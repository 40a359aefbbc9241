"""The two nginx files in deploy/, with only their ports, paths and user changed."""

import re
import shutil
import socket
import ssl
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import httpx
import pytest
import trustme

from kropki_site.open_files import raise_open_file_limit
from tests.support.clients import Person
from tests.support.https import GUEST_RATE, check_https_site, check_stopped_site
from tests.support.server import ROOT, Server
from tests.support.services import Service
from tests.support.waiting import TIMEOUT_SECONDS, free_port, is_listening


@contextmanager
def nginx(folder, port, worker_ports):
    program = shutil.which("nginx") or pytest.skip("needs nginx: sudo apt-get install nginx-light")
    authority, trust, plain_port = trustme.CA(), ssl.create_default_context(), free_port()
    authority.configure_trust(trust)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "tls")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    changes = {
        r"listen 443": f"listen 127.0.0.1:{port}",
        r"listen 80": f"listen 127.0.0.1:{plain_port}",
        r":8001": f":{worker_ports[0]}",
        r":8002": f":{worker_ports[1]}",
        r"/etc/ssl/kropki/\w+.pem": f"{folder}/tls",
        r"user www-data;": "daemon off; master_process off;",
        r"/run/|/var/log/nginx/": f"{folder}/",
        # Debian's main file keeps an access log, and an operator may go on using that file.
        r"access_log off;\s+include \S+": (
            f"access_log {folder}/access.log; {temporary} include {folder}/nginx.conf;"
        ),
    }
    for name in ("nginx.conf", "nginx-main.conf"):
        text = (ROOT / "deploy" / name).read_text()
        for old, new in changes.items():
            text = re.sub(old, new, text)
        (folder / name).write_text(text)
    # Without a master process, nginx does not raise its own limit.
    raise_open_file_limit()
    command = [program, "-e", "stderr", "-c", folder / "nginx-main.conf"]
    url = f"https://127.0.0.1:{port}"
    with Service(url, command, lambda: is_listening(port)):
        yield SimpleNamespace(url=url, plain_url=f"http://127.0.0.1:{plain_port}", tls=trust)


@contextmanager
def stand_in_worker(port):
    """Answers a page with 204, and holds a socket open. It costs far less than a real worker."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_socket = self.headers["Upgrade"] == "websocket"
            self.send_response_only(101 if is_socket else 204)
            self.end_headers()
            if is_socket:
                self.rfile.read()

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield
        server.shutdown()


def test_https_sockets_and_client_addresses_work_through_the_proxy(tmp_path):
    port = free_port()
    with (
        Server(tmp_path, KROPKI_ORIGINS=f"https://127.0.0.1:{port}", **GUEST_RATE) as worker,
        # The second worker is down, as in the middle of an upgrade.
        nginx(tmp_path, port, [worker.port, free_port()]) as public,
    ):
        check_https_site(public)
        assert Person(worker).http.get("/healthz").status_code == 200


@pytest.mark.slow
def test_one_nginx_process_holds_400_sockets(tmp_path):
    port, worker = free_port(), free_port()
    with (
        stand_in_worker(worker),
        nginx(tmp_path, port, [worker, worker]) as public,
        ExitStack() as held,
    ):
        for _ in range(400):
            line = socket.create_connection(("127.0.0.1", port), timeout=TIMEOUT_SECONDS)
            line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            line = held.enter_context(public.tls.wrap_socket(line, server_hostname="127.0.0.1"))
            line.sendall(b"GET / HTTP/1.1\r\nHost: kropki.example\r\nUpgrade: websocket\r\n\r\n")
            assert line.recv(1000).startswith(b"HTTP/1.1 101")


def test_a_worker_that_has_just_come_back_is_used_at_once(tmp_path):
    first, second = free_port(), free_port()
    with nginx(tmp_path, free_port(), [first, second]) as public:
        visitor = Person(public)
        for only_worker in (second, first, second):
            with stand_in_worker(only_worker):
                assert [visitor.http.get("/").status_code for _ in range(4)] == [204] * 4


def test_no_log_holds_a_link_that_was_opened_while_the_workers_were_down(tmp_path):
    link = "/accounts/password/reset/1/SECRET/"
    with nginx(tmp_path, free_port(), [free_port(), free_port()]) as public:
        assert Person(public).http.get(link).status_code == 502
        assert Person(public).http.get("/", headers={"Referer": link}).status_code == 502
        assert (
            httpx.get(public.plain_url + link, trust_env=False, timeout=TIMEOUT_SECONDS).status_code
            == 301
        )
    for log in ("access.log", "error.log"):
        assert "SECRET" not in (tmp_path / log).read_text()


def test_nginx_answers_for_stopped_workers_and_for_large_bodies(tmp_path):
    with nginx(tmp_path, free_port(), [free_port(), free_port()]) as public:
        check_stopped_site(public)
        page, api = (
            Person(public).http.post(path, content=b" " * 7_000_000) for path in ("/", "/api/a")
        )
        assert (page.status_code, api.status_code, api.json()["reason"]) == (413, 413, "too-large")
        assert (page.headers["Content-Type"], api.headers["Access-Control-Allow-Origin"]) == (
            "text/html",
            "*",
        )
