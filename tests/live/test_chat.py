import json

import pytest

from tests.support.clients import Person


def texts(socket):
    return [line["text"] for line in socket.next("chat")["lines"]]


def test_the_players_get_the_spectators_chat_only_at_the_end(server, people, table):
    game_id, blue, red = table()
    watcher = Person.guest(server).sit_at(game_id)
    assert watcher.ask("chat", text="play cd!")["type"] == "ack"
    assert texts(watcher) == ["play cd!"]
    blue.ask("chat", text="<b>hej</b>\u202e\0")
    assert texts(red) == texts(watcher) == texts(people.red.sit_at(game_id)) == ["<b>hej</b>"]
    assert "play cd" not in people.red.http.get(f"/games/{game_id}/").text
    blue.do("resign")
    assert texts(red) == ["play cd!"]


def test_a_line_that_is_sent_again_is_stored_once(people, table):
    game_id, blue, _ = table()
    for text in ("once", "once"):
        blue.raw.send(json.dumps({"type": "chat", "id": "same", "text": text}))
        assert blue.answer_to("same")["type"] == "ack"
    assert texts(people.red.sit_at(game_id)) == ["once"]


@pytest.mark.parametrize(("text", "reason"), [(" \n", "chat-empty"), ("ż" * 501, "chat-too-long")])
def test_a_bad_line_is_refused(table, text, reason):
    _, blue, _ = table()
    assert blue.ask("chat", text=text)["reason"] == reason
    assert blue.ask("chat", text="ż" * 500)["type"] == "ack"


def test_the_lobby_s_chat_reaches_visitors_and_is_limited(server, people):
    talker, visitor = people.red.connect("/ws/lobby/"), Person(server).connect("/ws/lobby/")
    answers = [talker.ask("chat", text=f"line {number}") for number in range(11)]
    assert [answer.get("reason") for answer in answers] == [None] * 10 + ["too-many-messages"]
    heard = []
    while "line 9" not in heard:
        heard += texts(visitor)
    assert heard[-10:] == [f"line {number}" for number in range(10)]


def test_the_players_see_who_is_watching(server, table):
    game_id, blue, _ = table()
    guest = Person.guest(server)
    sockets = [guest.sit_at(game_id), guest.sit_at(game_id), Person(server).sit_at(game_id)]
    assert blue.next("presence", watching=2)["watchers"] == [guest.nick]
    for socket in sockets:
        socket.close()
