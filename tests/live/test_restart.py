import time

import pytest

from kropki import Options
from kropki.clock import TimeControl
from tests.support import backstage, services
from tests.support.clients import Person, play
from tests.support.server import Server


def test_people_games_and_history_outlive_the_server(own_server):
    member, guest = Person.member(own_server), Person.guest(own_server)
    finished, running = member.start_game(guest), member.start_game(guest, variant="old-standard")
    guest.sit_at(finished).do("resign")
    play(member.sit_at(running), guest.sit_at(running), ["cb", "cc", "bc", "gg", "dc", "gh"])

    own_server.kill()
    own_server.start()

    assert f"/games/{finished}/" in guest.http.get("/games/").text
    assert "Blue wins" in guest.http.get(f"/games/{finished}/").text
    blue = member.sit_at(running)
    blue.move("cd")
    assert blue.events[-1]["score"] == {"blue": 1, "red": 0}


def test_nobody_loses_on_time_while_the_server_is_down(own_server):
    blue, red = Person.guest(own_server), Person.guest(own_server)
    game_id = own_server.backstage(
        backstage.start, blue.nick, red.nick, Options(), TimeControl(2000)
    )
    blue.sit_at(game_id).move("aa")
    own_server.kill()
    time.sleep(4)
    own_server.start()
    socket = red.sit_at(game_id)
    socket.move("bb")
    assert [event["kind"] for event in socket.events] == ["move", "downtime", "move"]
    assert socket.events[1]["time_given"] >= 24_000


@pytest.fixture
def shared(tmp_path):
    with services.postgresql() as database, services.redis() as redis:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
        with Server(tmp_path, **urls) as one, Server(tmp_path, **urls) as other:
            yield database, one, other


def test_players_on_two_workers_play_on_after_the_database_restarts(shared):
    database, one, other = shared
    member, guest = Person.member(one), Person.guest(one)
    game_id = member.start_game(guest)
    blue, red = member.sit_at(game_id), guest.on_another_device(other).sit_at(game_id)
    assert blue.next("presence", blue=True, red=True)
    play(blue, red, ["aa", "bb"])
    database.stop()
    database.start()
    play(blue, red, ["cc", "dd"])
    assert [event["dot"] for event in red.events if "dot" in event] == ["aa", "bb", "cc", "dd"]
