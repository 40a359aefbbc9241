"""Clients that load the site with pages. They run in a process of their own, at low priority."""

import os
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from random import Random
from typing import NamedTuple
from urllib.parse import urlencode

MAX_REQUESTS_PER_CLIENT = 100
_TIMEOUT_SECONDS = 60
_PASSWORD = "kratka w zeszycie"
_HEADERS = {"Accept-Encoding": "gzip"}


class Target(NamedTuple):
    port: int
    nick: str
    game_ids: Sequence[str]
    moves: int


Request = Callable[[HTTPConnection, Target, float], int]
"""Makes one request, gives it up at the given time if it is a stream, and returns its status."""


def sign_up(connection: HTTPConnection, _target: Target, _until: float) -> int:
    token = secrets.token_hex(16)
    fields = {"nick": f"n{token[:16]}", "password1": _PASSWORD, "password2": _PASSWORD}
    body = urlencode(fields | {"csrfmiddlewaretoken": token, "form_id": token})
    headers = {"Cookie": f"csrftoken={token}", "Content-Type": "application/x-www-form-urlencoded"}
    connection.request("POST", "/accounts/signup/", body, _HEADERS | headers)
    return _read_status(connection)


def export(connection: HTTPConnection, target: Target, until: float) -> int:
    connection.request("GET", f"/games.sgf?player={target.nick}", headers=_HEADERS)
    response = connection.getresponse()
    while response.read1() and time.monotonic() < until:
        pass
    return response.status


def replay(connection: HTTPConnection, target: Target, _until: float) -> int:
    connection.request("GET", f"/games/{Random().choice(target.game_ids)}/", headers=_HEADERS)
    return _read_status(connection)


def picture(connection: HTTPConnection, target: Target, _until: float) -> int:
    return _fetch_any_move(connection, target, ".png")


def card(connection: HTTPConnection, target: Target, _until: float) -> int:
    return _fetch_any_move(connection, target, "/card.png")


def gif(connection: HTTPConnection, target: Target, _until: float) -> int:
    return _fetch_any_move(connection, target, ".gif")


def _fetch_any_move(connection: HTTPConnection, target: Target, suffix: str) -> int:
    """Of any move, so that the cache seldom has it."""
    random = Random()
    path = f"/games/{random.choice(target.game_ids)}{suffix}?move={random.randrange(target.moves)}"
    connection.request("GET", path, headers=_HEADERS)
    return _read_status(connection)


def run(requests: Sequence[Request], target: Target, seconds: float) -> Counter[int]:
    """For each request, a client repeats it for so long. Counts the statuses."""
    os.nice(10)
    until, together = time.monotonic() + seconds, threading.Barrier(len(requests))

    def client(request: Request) -> list[int]:
        connection = HTTPConnection("127.0.0.1", target.port, timeout=_TIMEOUT_SECONDS)
        statuses: list[int] = []
        together.wait()
        while time.monotonic() < until and len(statuses) < MAX_REQUESTS_PER_CLIENT:
            statuses.append(request(connection, target, until))
        connection.close()
        return statuses

    with ThreadPoolExecutor(len(requests)) as threads:
        return Counter(status for each in threads.map(client, requests) for status in each)


def _read_status(connection: HTTPConnection) -> int:
    response = connection.getresponse()
    response.read()
    return response.status
