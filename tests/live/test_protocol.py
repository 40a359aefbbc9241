import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support import backstage
from tests.support.clients import Person, play
from tests.support.waiting import TIMEOUT_SECONDS, eventually

ALMOST_A_DIAMOND = ["cb", "cc", "bc", "gg", "dc", "gh"]


def test_a_move_is_acknowledged_and_reaches_everyone(server, table):
    game_id, blue, red = table()
    spectator = Person(server).sit_at(game_id)
    assert blue.ask("move", id="first", position=0, move="ee") == {
        "type": "ack",
        "id": "first",
        "seq": 1,
    }
    seen = [socket.next("event") for socket in (blue, red, spectator)]
    assert seen[0] == seen[1] == seen[2]
    assert {"seq": 1, "kind": "move", "dot": "ee", "turn": "red"}.items() <= seen[0].items()
    assert (spectator.table["you"], blue.table["you"]) == (None, "blue")


def test_a_socket_first_gets_the_events_after_its_seq(people, table):
    game_id, blue, red = table()
    play(blue, red, ALMOST_A_DIAMOND)
    late = people.red.connect(f"/ws/games/{game_id}/?after=4")
    first_three = [json.loads(late.raw.recv(timeout=TIMEOUT_SECONDS)) for _ in range(3)]
    assert first_three[:2] == red.events[4:]
    assert first_three[2]["type"] == "table"


def test_the_player_to_move_is_told_what_would_close(table):
    _, blue, red = table()
    play(blue, red, ALMOST_A_DIAMOND)
    hints = blue.next("hints", position=6)
    assert hints["closable"] == []
    assert hints["completing"] == {"cd": [{"ring": "cbdccdbccb", "dots": "cc"}]}
    play(blue, red, ["cd", "gi"])
    assert blue.next("hints", position=8)["closable"] == [{"ring": "cbdccdbccb", "dots": "cc"}]
    blue.move("aa", enclose=["cc"])
    assert blue.events[-1]["realms"] == [{"owner": "blue", "ring": "cbdccdbccb"}]
    assert blue.events[-1]["score"] == {"blue": 1, "red": 0}


def test_a_resent_command_gets_its_first_answer_even_on_a_new_socket(people, table):
    game_id, blue, red = table()
    command = {"id": "the same \0 ż" * 10, "position": 0, "move": "ee"}
    first = blue.ask("move", **command)
    red.wait_for(1)
    red.move("ff", id=command["id"])
    assert people.blue.sit_at(game_id).ask("move", **command) == first
    assert [event["dot"] for event in red.events] == ["ee", "ff"]


def test_a_resent_command_that_was_refused_stays_refused(table):
    _, blue, red = table()
    early = {"id": "early", "position": 1, "move": "ff"}
    refusal = red.ask("move", **early)
    blue.move("ee")
    assert red.ask("move", **early) == refusal


def test_wrong_commands_are_refused_and_change_nothing(server, table):
    game_id, blue, red = table()
    play(blue, red, ALMOST_A_DIAMOND)
    spectator = Person.guest(server).sit_at(game_id)
    before = server.backstage(backstage.stored, game_id)
    for socket, kind, fields, reason in [
        (blue, "move", {"move": "cc"}, "point-taken"),
        (blue, "move", {"move": "zz"}, "off-board"),
        (blue, "move", {"move": "<b>"}, "bad-notation"),
        (blue, "move", {"move": "aa.cbdccdbccb"}, "ring-needs-own-dots"),
        (blue, "move", {"move": "aa", "enclose": ["cc"]}, "dot-not-surrounded"),
        (blue, "move", {"move": "aa", "position": 5}, "stale-position"),
        (blue, "move", {"move": "aa", "position": "6"}, "bad-message"),
        (blue, "move", {}, "bad-message"),
        (red, "move", {"move": "aa"}, "out-of-turn"),
        (blue, "stop", {}, "stop-not-in-rules"),
        (blue, "preview", {"kind": "stop"}, "stop-not-in-rules"),
        (blue, "offer", {"kind": "end"}, "offer-not-in-rules"),
        (blue, "accept", {"offer": 10**9}, "offer-gone"),
        (blue, "castle", {}, "bad-message"),
        (spectator, "move", {"move": "aa"}, "not-a-player"),
        (spectator, "resign", {}, "not-a-player"),
    ]:
        answer = socket.ask(kind, **({"position": 6} if kind == "move" else {}) | fields)
        assert (answer["type"], answer["reason"]) == ("refused", reason)
        assert answer["message"]
    assert server.backstage(backstage.stored, game_id) == before
    assert blue.move("aa") == 7


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("", "bad-message"),
        ("{", "bad-message"),
        ("[1]", "bad-message"),
        ("null", "bad-message"),
        ('{"type": "resign"}', "bad-message"),
        ('{"type": ["resign"], "id": 5}', "bad-message"),
        ('{"type": "resign", "id": "\\ud800"}', "bad-message"),
        (b"\xff\x00", "bad-message"),
        pytest.param("[" * 30_000, "bad-message", id="deep"),
        pytest.param(
            json.dumps({"type": "resign", "id": "x" * 33_000}), "message-too-large", id="big"
        ),
    ],
)
def test_a_malformed_message_is_refused_and_the_socket_lives_on(table, data, reason):
    _, blue, _ = table()
    blue.raw.send(data)
    assert blue.next("refused")["reason"] == reason
    assert blue.move("ee") == 1


def test_the_refusal_of_an_oversized_message_names_its_id(table):
    _, blue, _ = table()
    blue.raw.send(json.dumps({"type": "chat", "text": "x" * 40_000, "id": "1-2"}))
    assert blue.answer_to("1-2")["reason"] == "message-too-large"


def test_no_win_can_be_claimed_once_the_opponent_is_back(server, people, table):
    game_id, blue, red = table()
    play(blue, red, ["aa", "bb"])
    red.close()
    eventually(lambda: server.backstage(backstage.pretend_gone_for, game_id, "red", 130_000))
    back = people.red.sit_at(game_id)
    assert blue.ask("claim")["reason"] == "opponent-not-gone"
    back.close()


@pytest.mark.parametrize(
    ("path", "reason", "code"),
    [
        ("/ws/games/nosuchgame/", "not-found", 4404),
        ("/ws/games/%00/", "not-found", 4404),
        ("/elsewhere", "not-found", 4404),
        ("/ws/games/any/?after=-1", "bad-message", 4400),
    ],
)
def test_a_wrong_address_is_told_why_and_closed(server, path, reason, code):
    socket = Person(server).connect(path)
    assert socket.next("refused")["reason"] == reason
    with pytest.raises(ConnectionClosed):
        socket.next("event")
    assert socket.raw.close_code == code


@pytest.mark.parametrize(
    "origin", ["http://elsewhere.example", "http://127.0.0.1:1", "https://127.0.0.1:{}", "null"]
)
def test_a_foreign_origin_is_turned_away(server, people, table, origin):
    game_id, _, _ = table()
    with pytest.raises(InvalidStatus, match="403"):
        people.blue.connect(f"/ws/games/{game_id}/", origin=origin.format(server.port))


def test_a_client_that_is_no_browser_needs_no_origin(people, table):
    game_id, _, _ = table()
    assert people.red.connect(f"/ws/games/{game_id}/", origin=None).next("table")["you"] == "red"


def test_logging_out_closes_the_sockets_of_that_log_in(people, table):
    game_id, blue, _ = table()
    old_cookies = people.blue.on_another_device()
    people.blue.post("/accounts/logout/")
    with pytest.raises(ConnectionClosed):
        blue.next("event")
    assert blue.raw.close_code == 4401
    assert old_cookies.sit_at(game_id).table["you"] is None


def test_a_refusal_is_in_the_player_s_language(people, table):
    game_id, _, _ = table()
    people.red.post("/language/", language="pl")
    answer = people.red.sit_at(game_id).ask("move", position=0, move="aa")
    assert answer["message"] == "To nie twój ruch."


def test_an_event_that_nobody_announced_is_found_in_the_database(server, table):
    game_id, blue, red = table()
    server.backstage(backstage.move, game_id, "blue", 0, "aa")
    red.wait_for(1)
    server.backstage(backstage.move, game_id, "red", 1, "bb")
    blue.do("move", position=2, move="cc")
    assert [event["dot"] for event in blue.events] == ["aa", "bb", "cc"]


def test_a_flood_is_refused_past_the_limit_and_then_closed(own_server):
    socket = Person(own_server).connect("/ws/lobby/")
    for _ in range(101):
        socket.raw.send('{"type": "ping"}')
    assert socket.next("refused")["message"] == "Slow down: at most 100 messages in 20 s."
    assert [socket.next("pong")["type"] for _ in range(100)] == ["pong"] * 100
    for _ in range(100):
        socket.raw.send('{"type": "ping"}')
    with pytest.raises(ConnectionClosed):
        socket.next("pong")
    assert socket.raw.close_code == 4429
