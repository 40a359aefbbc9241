import pytest
from websockets.exceptions import ConnectionClosed

from tests.support import backstage, users
from tests.support.clients import Person
from tests.support.tournaments import accept_proposal, begin_game, finish_game, made_by, next_game
from tests.support.waiting import eventually


def test_chat_reaches_a_visitor_but_not_a_table_s_quiet_socket(server, people):
    url = made_by(people.blue, [people.blue, people.red], allows_guests="on")
    own, quiet = (people.blue.connect(f"/ws{url}{query}") for query in ("", "?quiet"))
    visitor = Person(server).connect(f"/ws{url}")
    assert own.ask("chat", text="Powodzenia")["type"] == "ack"
    assert [line["text"] for line in visitor.next("chat")["lines"]] == ["Powodzenia"]

    people.blue.post(f"{url}start/")
    while not (message := quiet.next("chat", "game")).get("url"):
        assert message["type"] == "game"


def next_parts(socket, name):
    """The next update that has this part."""
    while name not in (parts := socket.next("parts")["parts"]):
        pass
    return parts


def test_a_page_gets_its_parts_and_then_only_those_that_change(people):
    url = made_by(people.blue, [], allows_guests="on")
    organiser, joiner = (each.connect(f"/ws{url}") for each in (people.blue, people.red))
    first = next_parts(organiser, "own")
    assert "Start now" in first["own"]
    assert first["standings"] in people.blue.http.get(url).text
    assert "Start now" not in next_parts(joiner, "own")["own"]
    people.red.post(f"{url}join/")
    assert next_parts(organiser, "standings").keys() == {"state", "standings"}
    assert "You are in" in next_parts(joiner, "own")["own"]


def test_a_board_follows_its_game_and_a_player_on_their_way_gets_no_list(server, people):
    url = made_by(people.blue, [people.blue, people.red], allows_guests="on")
    people.blue.post(f"{url}start/")
    game_id = next_game(people.blue.connect(f"/ws{url}?quiet"))
    leaving, visitor = people.red.connect(f"/ws{url}"), Person(server).connect(f"/ws{url}")
    empty = next_parts(visitor, board := f"board:{game_id}")[board]
    begin_game(game_id, people.blue, people.red)
    moved = next_parts(visitor, board)
    assert (moved.keys(), moved[board] != empty) == ({board}, True)
    assert game_id in leaving.next("game", "parts")["url"]
    leaving.send("ping")
    assert leaving.next("pong", "parts")["type"] == "pong"


def test_a_hidden_page_gets_nothing_and_catches_up_when_it_is_shown(server, people):
    url = made_by(people.blue, [], allows_guests="on")
    hidden, shown = (Person(server).connect(f"/ws{url}") for _ in range(2))
    for socket in hidden, shown:
        socket.next("parts")
    hidden.ask("visibility", is_hidden=True)
    people.red.post(f"{url}join/")
    shown.next("parts")
    hidden.send("visibility", is_hidden=False)
    assert hidden.next("ack", "parts")["type"] == "ack"
    assert people.red.nick in hidden.next("parts")["parts"]["standings"]


def test_an_arena_s_page_hears_that_the_player_s_other_game_has_ended(people):
    url = made_by(people.blue, [people.blue, people.red], allows_guests="on", format="arena")
    other = made_by(people.blue, [people.blue, people.red], allows_guests="on")
    for each in url, other:
        people.blue.post(f"{each}start/")
    game_id = next_game(people.blue.connect(f"/ws{other}?quiet"))
    socket = people.blue.connect(f"/ws{url}")
    assert "once your other game has ended" in next_parts(socket, "own")["own"]
    finish_game(game_id, people.blue, people.red)
    assert "Keep this page open" in next_parts(socket, "own")["own"]


def test_each_round_takes_its_players_to_their_table(server, people):
    url = made_by(people.blue, [people.blue, people.red], allows_guests="on", is_double="on")
    sockets = [each.connect(f"/ws{url}") for each in (people.blue, people.red)]
    people.blue.post(f"{url}start/")
    for _ in range(2):
        (game_id,) = {next_game(socket) for socket in sockets}
        finish_game(game_id, people.blue, people.red)
    eventually(lambda: people.blue.http.get(f"/api{url[:-1]}").json()["state"] == "finished")
    standings = people.blue.http.get(f"/api{url[:-1]}").json()["standings"]
    assert [(row["nick"], row["points"]) for row in standings] == [
        (people.blue.nick, 2),
        (people.red.nick, 0),
    ]


def test_a_pair_s_socket_is_theirs_alone_and_starts_their_game(server, people):
    organiser = users.new_member(server)
    url = made_by(organiser, [people.blue, people.red], allows_guests="on", pace="appointment")
    organiser.post(f"{url}start/")
    pair = eventually(lambda: server.backstage(backstage.pairing_addresses, people.red.nick))[0]
    for stranger in (organiser, Person(server)):
        assert stranger.connect(f"/ws{pair}").next("refused", "chat")["reason"] == "not-found"
    elsewhere = pair.replace(url, made_by(organiser, []))
    assert people.red.connect(f"/ws{elsewhere}").next("refused", "game")["reason"] == "not-found"

    invited = people.red.connect(f"/ws{pair}")
    assert invited.next("parts")["parts"].keys() == {"appointment", "proposal"}
    people.blue.post(pair, now="")
    assert 'name="accept"' in next_parts(invited, "appointment")["appointment"]
    accept_proposal(people.red, pair)
    sockets = [each.connect(f"/ws{pair}") for each in (people.blue, people.red)]
    assert len({next_game(socket) for socket in sockets}) == 1


def test_a_ban_closes_the_socket(server, people):
    socket = people.blue.connect(f"/ws{made_by(people.blue, [])}")
    assert socket.ask("chat", text="Jestem")["type"] == "ack"
    server.backstage(backstage.ban, people.blue.nick)
    with pytest.raises(ConnectionClosed) as closed:
        socket.next("never")
    assert closed.value.rcvd.code == 4401


def test_an_unknown_term_in_the_address_of_a_tournament_or_of_the_lobby_is_refused(people):
    for address in (f"/ws{made_by(people.blue, [])}?quite", "/ws/lobby/?quite=1"):
        assert "quite" in people.blue.connect(address).next("refused")["message"]
