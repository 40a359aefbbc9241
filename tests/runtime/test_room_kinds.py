import asyncio
from unittest.mock import AsyncMock

import pytest

from realtime import rooms
from realtime.relay import relay


@pytest.fixture
def kind(monkeypatch):
    monkeypatch.setattr(rooms, "kinds", {})
    monkeypatch.setattr(rooms, "_followers", {})
    monkeypatch.setattr(relay, "call_on_loop", lambda callback, *args: callback(*args))

    class Board(rooms.Room):
        kind = "board"
        catch_up_seconds = float("inf")
        refreshed = []
        error = None

        async def refresh(self):
            if self.error:
                raise self.error
            self.refreshed.append(self.id)

    return Board


def refreshed_by_its_job(kind):
    kind.refreshed.clear()
    asyncio.run(kind.job().run())
    return sorted(kind.refreshed)


def test_a_room_is_refreshed_for_a_new_socket_and_for_changes_to_what_it_follows(kind):
    for room_id in "ab":
        kind.open(room_id).join("socket")
    assert (refreshed_by_its_job(kind), refreshed_by_its_job(kind)) == (["a", "b"], [])
    rooms.changed("board-a", "board-elsewhere")
    assert refreshed_by_its_job(kind) == ["a"]
    kind.open("b").follow({"game-g"})
    rooms.changed("game-g")
    assert (refreshed_by_its_job(kind), rooms.wanted_groups()) == (["b"], {"game-g"})
    kind.open("b").leave("socket")
    assert ([*kind.opened], rooms.wanted_groups()) == (["a"], set())


def test_a_room_that_fails_holds_up_no_other_and_catches_up(kind):
    for room_id in "abc":
        kind.open(room_id).join("socket")
    kind.open("b").error = OSError()
    assert refreshed_by_its_job(kind) == ["a", "c"]
    kind.open("b").error, kind.catch_up_seconds = None, 0
    assert refreshed_by_its_job(kind) == ["a", "b", "c"]


def test_a_worker_goes_on_listening_after_a_message_that_it_does_not_know(kind, monkeypatch):
    kind.open("a")
    messages = [
        {"sender": "peer", "type": topic, "data": ["board-a"]} for topic in ("unknown", "changed")
    ]
    layer = AsyncMock()
    layer.receive.side_effect = [*messages, EOFError]
    monkeypatch.setattr(relay, "_layer", layer)
    with pytest.raises(EOFError):
        asyncio.run(relay._receive_forever())
    assert refreshed_by_its_job(kind) == ["a"]
