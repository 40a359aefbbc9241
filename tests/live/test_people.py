"""What happens to a person's sockets and seats when their account changes."""

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support import backstage
from tests.support.clients import PASSWORD, Person, fresh_nick, play
from tests.support.waiting import at_once, eventually

NEW = {"password1": "inne dobre hasło", "password2": "inne dobre hasło"}


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.next("never")
    return closed.value.rcvd.code


def test_a_guest_who_signs_up_in_another_tab_keeps_the_seat(server, people, table):
    game_id, blue, red = table(stakes="rated")
    play(blue, red, ["aa", "bb", "cc", "dd", "ee", "ff"])
    old_nick, nick = people.red.nick, fresh_nick("Nowy")
    assert people.red.post("/accounts/signup/", nick=nick, **NEW).is_redirect
    play(blue, red, ["gg", "hh"])
    assert blue.next("presence", nicks={"blue": people.blue.nick, "red": nick})["red"]
    again = people.red.sit_at(game_id)
    assert (again.table["you"], again.table["players"]["red"]) == ("red", nick)

    heir = Person(server)
    assert heir.post("/accounts/guest/", nick=old_nick).is_redirect
    assert heir.sit_at(game_id).table["you"] is None
    blue.do("resign")
    assert "ratings" not in blue.events[-1]
    assert server.backstage(backstage.games_of, old_nick) == []


def test_a_new_password_closes_the_other_device_s_socket(people, table):
    game_id, blue, _ = table()
    thief = people.blue.on_another_device()
    assert people.blue.post("/accounts/password/", current=PASSWORD, **NEW).is_redirect
    assert close_code(blue) == 4401
    assert (people.blue.sit_at(game_id).table["you"], thief.sit_at(game_id).table["you"]) == (
        "blue",
        None,
    )


def test_a_ban_made_in_another_process_closes_the_sockets(server, people, table):
    game_id, blue, red = table()
    lobby = people.blue.connect("/ws/lobby/")
    lobby.next("lobby")
    server.backstage(backstage.ban, people.blue.nick)
    assert (close_code(blue), close_code(lobby)) == (4401, 4401)
    assert people.blue.sit_at(game_id).table["you"] is None
    assert red.next("event", kind="end")["cause"] == {"reason": "banned", "colour": "blue"}


def test_five_players_who_wait_at_once_make_two_games(server):
    crowd = [Person.guest(server) for _ in range(5)]
    at_once(*(lambda each=each: each.post("/pairing/", setting="territory-30") for each in crowd))
    sockets = [each.connect("/ws/lobby/?page=/pairing/") for each in crowd]

    def games_each():
        return sorted(len(server.backstage(backstage.games_of, each.nick)) for each in crowd)

    eventually(lambda: sum(games_each()) >= 4)
    assert games_each() == [0, 1, 1, 1, 1]
    for socket in sockets:
        socket.close()


def test_two_who_ask_for_a_rematch_at_once_get_one_game(server, people, table):
    game_id, blue, _ = table()
    blue.do("resign")
    rematch = f"/games/{game_id}/rematch/"
    at_once(lambda: people.blue.post(rematch), lambda: people.red.post(rematch))
    assert len(server.backstage(backstage.games_of, people.blue.nick)) == 2


def test_passwords_are_stored_with_argon2(server, people):
    assert server.backstage(backstage.password_hash, people.blue.nick).startswith(
        "argon2$argon2id$"
    )
