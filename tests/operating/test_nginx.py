"""deploy/nginx.conf, with only its ports and its certificate changed."""

import re
import shutil
import ssl
from types import SimpleNamespace

import httpx
import pytest
import trustme

from tests.support.clients import Person, play
from tests.support.server import ROOT, Server
from tests.support.services import Service
from tests.support.waiting import free_port, is_listening


def nginx(folder, port, worker_port, authority):
    program = shutil.which("nginx") or pytest.skip("needs nginx: sudo apt-get install nginx-light")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "tls")
    site = (ROOT / "deploy/nginx.conf").read_text()
    for old, new in [
        (r"listen 443", f"listen 127.0.0.1:{port}"),
        (r"listen 80", f"listen 127.0.0.1:{free_port()}"),
        (r":8001", f":{worker_port}"),
        # The second worker is down, as in the middle of an upgrade.
        (r":8002", f":{free_port()}"),
        (r"/etc/ssl/kropki/\w+.pem", f"{folder}/tls"),
    ]:
        site = re.sub(old, new, site)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    top = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{top} http {{ access_log off; {temporary}\n{site} }}")
    command = [program, "-e", "stderr", "-c", folder / "nginx.conf"]
    return Service(f"https://127.0.0.1:{port}", command, lambda: is_listening(port))


def test_https_sockets_and_client_addresses_work_through_the_proxy(tmp_path):
    port, authority, trust = free_port(), trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    settings = {"KROPKI_ORIGINS": f"https://127.0.0.1:{port}", "KROPKI_RATE_GUESTS": "2 per hour"}
    with (
        Server(tmp_path, **settings) as worker,
        nginx(tmp_path, port, worker.port, authority) as proxy,
    ):
        public = SimpleNamespace(url=proxy.url, tls=trust)
        blue, red = Person.guest(public), Person.guest(public)
        game_id = blue.start_game(red)
        play(blue.sit_at(game_id), red.sit_at(game_id), ["aa", "bb"])
        assert all(cookie.secure for cookie in blue.http.cookies.jar)
        assert "max-age=" in blue.http.get("/").headers["strict-transport-security"]

        pretender = Person(public)
        pretender.http.headers["X-Forwarded-For"] = "127.0.0.9"
        assert pretender.post("/accounts/guest/").status_code == 429
        neighbour = Person(public, transport=httpx.HTTPTransport(trust, local_address="127.0.0.2"))
        assert neighbour.post("/accounts/guest/").is_redirect
        assert Person(worker).http.get("/healthz").status_code == 200
