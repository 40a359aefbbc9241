from tests.support import backstage
from tests.support.clients import play


def test_a_socket_gets_the_same_from_a_packed_game(server, people, table):
    game_id, blue, red = table()
    play(blue, red, ["ba", "bb", "ab", "ee", "cb", "hh", "bc.bacbbcabba"])
    end = red.do("resign", id="last")
    server.backstage(backstage.pack, game_id)
    for after in (0, 3):
        socket = people.red.sit_at(game_id, after)
        socket.wait_for(end)
        assert socket.events == red.events[after:]
        assert socket.do("resign", id="last") == end
        socket.close()
