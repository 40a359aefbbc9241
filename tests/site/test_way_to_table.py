"""What a crowd of players costs on the way to their tables."""

import re
from html import unescape
from unittest.mock import AsyncMock

import pytest
from asgiref.sync import async_to_sync, sync_to_async

from chat.consumer import ChatConsumer, ChatRoom
from games.live.lobby_room import LobbyConsumer, LobbyRoom
from games.lobby.readers import Reader
from games.play.presence import room_of
from games.views import table
from kropki import Colour
from runtime import database, page_slots
from tests.support.chat import post_line

STATIC_FILE = re.compile(r'(?:src|href)="/static/\w+/([^"]+\.(?:js|css))"')


@pytest.fixture
def game(match):
    return match()


@pytest.fixture
def refresh(monkeypatch):
    """Refreshes a room inside the test's transaction, and returns the names of its jobs."""
    names = []

    async def run(job, *args):
        names.append(job.__name__)
        return await sync_to_async(job)(*args)

    def refresh(room):
        names.clear()
        async_to_sync(room.refresh_all)([room])
        return list(names)

    monkeypatch.setattr(database, "read", run)
    monkeypatch.setattr(database, "write", run)
    for kind in (LobbyRoom, ChatRoom):
        monkeypatch.setattr(kind, "_stale", set())
    return refresh


def join_lobby(room, user, page):
    socket = LobbyConsumer()
    socket.reader, socket.show = Reader(user and user.pk, "en", page), AsyncMock()
    socket.shown = {}
    room.join(socket)
    return socket.show


def files_of(response):
    return set(STATIC_FILE.findall(response.text))


def test_only_a_live_game_s_players_are_served_first(
    rf, client_of, member, other, game, correspondence_game
):
    def is_first(user, path, method="get"):
        request = getattr(rf, method)(path)
        if user:
            request.COOKIES["sessionid"] = client_of(user).cookies["sessionid"].value
        game_id = table.game_asked_for(request)
        return bool(game_id and table.is_playing(request, game_id))

    assert is_first(member, game.url)
    assert not is_first(member, game.url, "post")
    assert not is_first(member, f"{game.url}notes/")
    assert not is_first(member, correspondence_game().url)
    assert not is_first(other, game.url)
    assert not is_first(None, game.url)
    assert not is_first(member, game.play("aa bb").won_by(Colour.BLUE).url)


def test_in_a_crowd_a_table_leaves_the_rest_for_later(
    monkeypatch, client_of, member, other, game, django_assert_max_num_queries
):
    player = client_of(member)
    assert "data-crowd-ms" not in player.get(game.url).text
    monkeypatch.setattr(page_slots, "queue_length", lambda: 100)
    with django_assert_max_num_queries(12) as queries:
        page = player.get(game.url).text
    assert not re.search("notifications_|games_seek", str(queries.captured_queries))
    assert 4000 <= int(re.search(r'data-crowd-ms="(\d+)"', page)[1]) <= 10_000
    assert "data-crowd-ms" not in client_of(other).get(game.url).text


def test_a_tournament_s_page_fetches_the_table_s_files_ahead(client_of, member, game, tournament):
    client = client_of(member)
    ahead = files_of(client.get(tournament(2).url))
    assert files_of(client.get(game.url)) <= ahead
    assert {"js/table/live-game.js", "js/net/server-time.js"} <= ahead


def test_a_browser_keeps_the_scripts_translations_only_at_their_present_address(client):
    page = client.get("/rules/", HTTP_ACCEPT_LANGUAGE="ru").text
    address = unescape(re.search(r'src="(/language/catalog[^"]+)"', page)[1])

    def is_kept(url):
        response = client.get(url, HTTP_ACCEPT_LANGUAGE="pl")
        assert response["Content-Language"] == "ru"
        return "immutable" in response.get("Cache-Control", "")

    assert (is_kept(address), is_kept(f"{address}0")) == (True, False)


def test_a_newcomer_at_a_table_costs_the_lobby_s_other_sockets_nothing(refresh, member, game):
    room = LobbyRoom("")
    in_lobby = join_lobby(room, None, "/")
    assert "draw" in refresh(room)
    at_table = join_lobby(room, member, game.url)
    assert "draw" not in refresh(room)
    assert (in_lobby.call_count, at_table.call_count) == (1, 1)
    room.mark_stale()
    refresh(room)
    assert (in_lobby.call_count, at_table.call_count) == (2, 2)


def test_the_front_page_starts_from_what_its_sockets_show(refresh, game, django_assert_num_queries):
    room = LobbyRoom("")
    join_lobby(room, None, "/")
    refresh(room)
    with django_assert_num_queries(0):
        assert game.url in room.view_for_page(Reader(None, "en"), None)["lead"]
    assert game.url in room.view_for_page(Reader(None, "pl"), None)["lead"]


def test_sockets_mark_their_own_pages_as_read_in_one_write(refresh, member, correspondence_game):
    room, games = LobbyRoom(""), [correspondence_game() for _ in range(3)]
    shown = [join_lobby(room, member, each.url) for each in games[:2]]
    for socket in room.sockets:
        room.mark_page_read(socket)
    assert refresh(room).count("mark_pages_read") == 1
    assert [show.call_args.args[0]["unread_here"] for show in shown] == [0, 0]
    assert [each.url for each in member.notifications.unread()] == [games[2].url]


def test_a_chat_is_read_again_for_everyone_only_when_it_has_changed(refresh, member, game):
    room = ChatRoom(room_of(game.id))
    post_line(member.pk, room.id, "Hello")
    sockets = [ChatConsumer() for _ in range(3)]

    def join(socket):
        socket.show_chat = AsyncMock()
        room.join(socket)
        refresh(room)

    join(sockets[0])
    join(sockets[1])
    assert sockets[0].show_chat.call_count == 1
    # Its announcement is lost.
    post_line(member.pk, room.id, "Good luck")
    join(sockets[2])
    assert [socket.show_chat.call_count for socket in sockets] == [2, 2, 1]
