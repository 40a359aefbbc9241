"""Holds the sockets to tests/support/access_table.py."""

import json
from contextlib import closing

import pytest
from websockets import ConnectionClosed

from tests.support import private_world
from tests.support.access_table import ROLES, SOCKETS
from tests.support.clients import Person
from tests.support.waiting import TIMEOUT_SECONDS


def connect(server, world, role, address):
    cookies = {"sessionid": world.sessions[role]} if role in world.sessions else {}
    return closing(Person(server, cookies).connect(address))


def outcome(server, world, role, row):
    address, awaited = row.format(**world.places).split()
    if role == "pupil" and address.startswith("/ws/lobby/"):
        # The message that would bring the lobby's lists has only these.
        awaited = "notices"
    heard = ""
    with connect(server, world, role, address) as socket:
        while True:
            text = socket.raw.recv(TIMEOUT_SECONDS)
            heard, message = heard + text, json.loads(text)
            if message["type"] == "refused":
                with pytest.raises(ConnectionClosed) as closed:
                    socket.raw.recv(TIMEOUT_SECONDS)
                return f"{closed.value.rcvd.code}{world.given_away(heard, address, role)}"
            if awaited in text:
                break
        # Whatever else was already on its way comes before the answer.
        socket.raw.send('{"type": "ping"}')
        while json.loads(text := socket.raw.recv(TIMEOUT_SECONDS))["type"] != "pong":
            heard += text
    return f"101{world.given_away(heard, address, role)}"


def test_each_role_hears_what_the_table_says(own_server):
    world = own_server.backstage(private_world.build)
    # The lobby then has a private game's players to show as online.
    table = f"/ws/games/{world.places['live']}/"
    with (
        connect(own_server, world, "player", table),
        connect(own_server, world, "rival", table),
        connect(own_server, world, "pupil", "/ws/lobby/"),
    ):
        found = {
            row: " ".join(outcome(own_server, world, role, row) for role in ROLES)
            for row in SOCKETS
        }
    assert found == SOCKETS
