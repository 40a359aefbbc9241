"""Each kind of page work has a bound, and holds nothing while it waits."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from http.client import HTTPResponse
from io import BytesIO
from itertools import count, islice
from multiprocessing.connection import wait
from zipfile import ZipFile

import httpx
import psycopg
import pytest
from django.conf import settings
from django.contrib.auth.hashers import Argon2PasswordHasher

from runtime import database as live_database
from tests.support.clients import PASSWORD, Person, fresh_nick
from tests.support.patience import be_patient
from tests.support.server import METRICS, NO_RATE_LIMITS, Server, migrated_postgresql
from tests.support.waiting import TIMEOUT_SECONDS, at_once, eventually

PASSWORDS = {"password1": PASSWORD, "password2": PASSWORD}
COLLECTED_GAMES = 60
_addresses = (f"192.0.2.{number}" for number in count(1))


def wait_as_long_as_a_test_holds_things_up():
    from kropki_site import server

    be_patient()
    server.SEND_TIMEOUT_SECONDS = 5 * TIMEOUT_SECONDS
    live_database._POSTGRESQL_TIMEOUTS = "SET lock_timeout = 0"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    environment = {
        "KROPKI_PROXIES": "1",
        **METRICS,
        "KROPKI_RATE_NAME_SEARCHES": "1 per hour",
        **NO_RATE_LIMITS,
    }
    with migrated_postgresql() as database:
        server = Server(
            tmp_path_factory.mktemp("bounds"),
            prepare=wait_as_long_as_a_test_holds_things_up,
            DATABASE_URL=database.url,
            **environment,
        )
        server.may_log_errors = True
        with server:
            yield server


@pytest.fixture
def database(server):
    with psycopg.connect(server.environment["DATABASE_URL"], autocommit=True) as connection:
        yield connection


@pytest.fixture(scope="module")
def collector(server):
    """A guest whose export is larger than all the buffers between the server and a reader."""
    person = Person.guest(server)
    records = [record(number, comment="x" * 200_000) for number in range(COLLECTED_GAMES)]
    for first in range(0, COLLECTED_GAMES, 20):
        upload = {"file": ("games.sgf", "".join(records[first : first + 20]))}
        assert "Imported: 20" in person.post("/games/import/", upload).text
    return person


def record(number, comment=""):
    dot = "abcdefghij"[number // 10] + "abcdefghij"[number % 10]
    return f"(;GM[40]SZ[10]RU[russian]C[{comment}];B[{dot}])"


def in_hand(server, kind):
    return server.metric(f'kropki_requests{{kind="{kind}"}}')


def send_get(server, path, **headers):
    """Returns the connection, with the response unread."""
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    line.settimeout(TIMEOUT_SECONDS)
    line.connect(("127.0.0.1", server.port))
    fields = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    line.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n{fields}\r\n".encode())
    return line


def response_on(line):
    response = HTTPResponse(line)
    response.begin()
    return response


@pytest.mark.slow
def test_a_class_signs_up_at_once(server, database):
    nicks = [fresh_nick("Uczeń") for _ in range(40)]
    sign_ups = [
        partial(Person(server).post, "/accounts/signup/", nick=nick, **PASSWORDS) for nick in nicks
    ]
    assert {response.status_code for response in at_once(*sign_ups)} == {302}
    hashes = database.execute("SELECT password FROM accounts_user WHERE nick = ANY(%s)", [nicks])
    assert [row[0].split("$")[3] for row in hashes] == ["m=19456,t=2,p=1"] * 40


def test_a_stronger_stored_hash_logs_in_and_stays(server, database):
    nick, stored = Person.member(server).nick, Argon2PasswordHasher().encode(PASSWORD, "s" * 22)
    database.execute("UPDATE accounts_user SET password = %s WHERE nick = %s", [stored, nick])
    assert Person(server).post("/accounts/login/", username=nick, password=PASSWORD).is_redirect
    after = database.execute("SELECT password FROM accounts_user WHERE nick = %s", [nick])
    assert after.fetchone() == (stored,)


def test_an_import_that_is_sent_again_while_it_is_read_leads_to_the_same_game(server):
    person = Person(server)
    link = person.post("/games/import/", text=record(0)).headers["location"]
    tabs = [person.on_another_device() for _ in range(2)]
    with ThreadPoolExecutor(len(tabs)) as threads:
        with server.frozen_children():
            posts = [
                threads.submit(tab.post, "/games/import/", text=record(1), form_id="same")
                for tab in tabs
            ]
            eventually(lambda: in_hand(server, "imports") == 2)
            assert person.http.get(link).is_success
        assert len({post.result().headers["location"] for post in posts}) == 1


def test_a_greedy_client_is_refused_while_others_and_probes_are_served(server, database):
    greedy, another = next(_addresses), next(_addresses)
    http = Person(server).http
    with ExitStack() as stack, database.transaction():
        database.execute("LOCK TABLE accounts_sitesettings")
        stuck = partial(send_get, server, "/privacy/", Accept="text/html", Accept_Language="en")
        lines = [stack.enter_context(stuck(X_Forwarded_For=greedy)) for _ in range(260)]
        refusal = response_on(wait(lines, TIMEOUT_SECONDS)[0])
        assert (refusal.status, refusal.headers["Retry-After"]) == (429, "5")
        assert "<h1>Back in a moment</h1>" in refusal.read().decode()
        assert refusal.headers["X-Frame-Options"] == "DENY"
        from_elsewhere = {"X-Forwarded-For": greedy, "Origin": "https://elsewhere.example"}
        asking = {"Access-Control-Request-Method": "GET"}
        preflight = http.options("/api/me", headers=from_elsewhere | asking)
        called = http.get("/api/me", headers=from_elsewhere)
        assert (preflight.status_code, called.status_code) == (200, 429)
        assert called.json()["type"] == "refused"
        assert called.headers["Access-Control-Allow-Origin"] == "*"
        assert called.headers["Access-Control-Expose-Headers"] == "Retry-After"
        assert http.get("/rules/").is_success
        stack.enter_context(stuck(X_Forwarded_For=another))
        assert http.get("/healthz").is_success
        assert http.get(f"{settings.STATIC_URL}js/lib/http.js").is_success
    eventually(lambda: in_hand(server, "pages") == 0)


def test_a_player_gets_their_table_while_every_other_page_waits(server, database):
    player, opponent, onlooker = (Person.guest(server) for _ in range(3))
    table = f"/games/{player.start_game(opponent)}/"
    cookie = f"sessionid={onlooker.http.cookies['sessionid']}"
    with ExitStack() as stack:
        with database.transaction():
            database.execute("LOCK TABLE accounts_sitesettings")
            for address in islice(_addresses, 4):
                stack.enter_context(send_get(server, "/privacy/", X_Forwarded_For=address))
            eventually(lambda: in_hand(server, "pages") == 4)
            watching = stack.enter_context(send_get(server, table, Cookie=cookie))
            eventually(lambda: in_hand(server, "pages") == 5)
            assert 'id="actions"' in player.http.get(table).text
        assert response_on(watching).status == 200
    eventually(lambda: in_hand(server, "pages") == 0)


def test_imports_that_wait_for_a_reader_hold_no_connection(server):
    person = Person(server)
    assert person.post("/games/import/", text=record(0)).is_redirect
    upload = partial(Person.post, path="/games/import/", text=record(0))
    with ThreadPoolExecutor(50) as threads:
        with server.frozen_children():
            posts = [threads.submit(upload, person.on_another_device()) for _ in range(50)]
            eventually(lambda: in_hand(server, "imports") == 50)
            assert person.http.get("/games/").is_success
            refusal = upload(person)
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "5")
        assert "The server is busy" in refusal.text
        assert all(post.result().is_redirect for post in posts)


def test_a_picture_is_drawn_once_and_in_a_child(server):
    http = Person(server).http
    first = http.get("/studies/new.png?size=5x5").raise_for_status()
    with server.frozen_children():
        line = send_get(server, "/studies/new.png?size=6x6")
        eventually(lambda: in_hand(server, "pictures") == 1)
        assert http.get("/studies/new.png?size=5x5").content == first.content
    with line:
        other = response_on(line).read()
    assert other.startswith(b"\x89PNG")
    assert other != first.content


def test_exports_that_nobody_reads_keep_no_one_waiting(server, collector):
    cookie = f"sessionid={collector.http.cookies['sessionid']}"
    with ExitStack() as stack:
        for _ in range(5):
            line = stack.enter_context(
                send_get(server, "/games.sgf?source=imported", Cookie=cookie)
            )
            assert response_on(line).status == 200
        archive = ZipFile(BytesIO(collector.http.get("/accounts/data.zip").content))
        games = archive.read("games.sgf").splitlines()
        assert len(games) == len(set(games)) == COLLECTED_GAMES
        eventually(lambda: in_hand(server, "exports") == 5)
    eventually(lambda: in_hand(server, "exports") == 0)


def test_an_export_that_fails_half_way_breaks_off_each_time(server, database):
    person = Person.guest(server)
    person.post("/games/import/", text="".join(map(record, range(12))))
    database.execute(
        "UPDATE games_import SET tree = 'damaged' WHERE game_id = ("
        " SELECT game_id FROM games_import JOIN accounts_user ON importer_id = accounts_user.id"
        " WHERE nick = %s ORDER BY ended_at, game_id LIMIT 1)",
        [person.nick],
    )
    for _ in range(2):
        with pytest.raises((httpx.RemoteProtocolError, httpx.ReadError)):
            person.http.get("/games.sgf?source=imported")


def test_a_rate_limit_says_when_to_come_back(server):
    http = Person(server).http
    refusal = [http.get("/games/names/?q=a") for _ in range(2)][-1]
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "3600")
