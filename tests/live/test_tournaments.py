import pytest
from websockets.exceptions import ConnectionClosed

from tests.support import backstage, users
from tests.support.clients import Person
from tests.support.tournaments import accept_proposal, finish_game, made_by, next_game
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


def test_a_page_hears_of_the_version_that_it_would_now_fetch(people):
    url = made_by(people.blue, [], allows_guests="on")
    socket = people.blue.connect(f"/ws{url}")
    first = socket.next("version")["version"]
    assert f'data-version="{first}"' in people.blue.http.get(url).text
    people.red.post(f"{url}join/")
    second = socket.next("version")["version"]
    assert f'data-version="{second}"' in people.blue.http.get(url).text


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

    people.blue.post(pair, now="")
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
