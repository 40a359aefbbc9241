import asyncio
from unittest.mock import AsyncMock, Mock

from games.live import lobby_store
from games.live.lobby_room import LobbyRoom, lobby
from games.live.table_consumer import TableConsumer
from games.live.table_room import TableRoom
from kropki import Colour
from realtime.relay import relay
from realtime.visitors import Visitor
from runtime import database


def test_a_socket_that_is_logged_out_no_longer_holds_its_seat():
    socket = TableConsumer()
    socket.user_id, socket.room, socket.role, socket.nick = 7, TableRoom("g"), Colour.BLUE, "ola"
    assert socket.visitor == Visitor(7, "game-g", Colour.BLUE, "ola")
    socket.deauthenticate()
    assert socket.visitor == Visitor(None, "game-g", None, "ola")


def test_a_new_drawing_wakes_the_other_workers_and_not_the_leader_that_drew_it(monkeypatch):
    monkeypatch.setattr(database, "read", AsyncMock())
    monkeypatch.setattr(relay, "call_on_loop", lambda callback, *args: callback(*args))
    monkeypatch.setattr(relay, "send", send := Mock())
    monkeypatch.setattr(lobby, "mark_stale", draw_again := Mock())
    room = LobbyRoom("")
    monkeypatch.setattr(lobby_store, "publish", AsyncMock())
    asyncio.run(room._draw_for_all())
    draw_again.assert_not_called()
    send.assert_called_once_with("site", {"type": "changed", "data": ["lobby"]})
