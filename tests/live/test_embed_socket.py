from contextlib import closing

import pytest
from websockets import InvalidStatus

from tests.support.clients import Person


def test_a_player_s_embed_follows_the_game_but_is_not_the_player(server):
    blue, red = Person.guest(server), Person.guest(server)
    game_id = blue.start_game(red)
    address = f"/ws/games/{game_id}/embed/"
    with closing(red.connect(address)) as embed, closing(blue.sit_at(game_id)) as table:
        presence = table.next("presence", blue=True, watching=1)
        assert (presence["red"], presence["watchers"]) == (False, [])
        table.move("aa")
        assert embed.next("event")["dot"] == "aa"
        for kind, fields in {"move": {"position": 1, "move": "bb"}, "chat": {"text": "hi"}}.items():
            assert embed.ask(kind, **fields)["type"] == "refused"
        with closing(red.connect(f"{address}?after=0")) as late:
            assert late.next("event")["seq"] == 1


def test_the_page_around_an_embed_cannot_open_its_socket(server):
    blue = Person.guest(server)
    address = f"/ws/games/{blue.start_game(Person.guest(server))}/embed/"
    with pytest.raises(InvalidStatus):
        blue.connect(address, origin="http://localhost:1")
