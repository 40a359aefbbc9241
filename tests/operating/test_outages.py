"""Services that hang, locks that stay held, and a system clock that is stepped."""

import pytest

from games.play.committer import MAX_LOCK_WAIT_MS
from games.play.policy import TIMED
from kropki import Options
from kropki.clock import TimeControl
from tests.operating.stepped_clock import SteppedClock
from tests.support import backstage, services
from tests.support.clients import Person, play
from tests.support.server import Server
from tests.support.waiting import eventually


def start_game(blue_server, red_server):
    """Returns the game's id and both sockets, with Blue's clock running."""
    people = Person.guest(blue_server), Person.guest(red_server)
    terms = Options(), TimeControl(600_000)
    game_id = blue_server.backstage(backstage.start, *(each.nick for each in people), *terms)
    blue, red = (person.sit_at(game_id) for person in people)
    play(blue, red, ["aa", "bb"])
    return game_id, blue, red


def health(server):
    return Person(server).http.get("/healthz").json()["status"]


def test_a_lock_on_the_heartbeats_holds_up_nothing(site):
    with services.holding_locks(site.database, "SELECT FROM games_worker FOR UPDATE"):
        _, blue, red = start_game(site.one, site.other)
        # It shows only after both workers have beaten.
        assert blue.next("presence", blue=True, red=True)
        play(blue, red, ["cc", "dd"])
        eventually(lambda: health(site.one) == health(site.other) == "ok")


def test_a_locked_game_holds_up_no_other_and_gets_its_time_back(site):
    _, *others = start_game(site.one, site.one)
    game_id, blue, red = start_game(site.one, site.other)
    lock = f"SELECT FROM games_game WHERE id = '{game_id}' FOR UPDATE"
    with services.holding_locks(site.database, lock):
        waiting = blue.send("move", position=blue.position, move="cc")
        play(*others, ["cc", "dd"])
        assert blue.answer_to(waiting)["reason"] == "unavailable"
        eventually(lambda: health(site.one) == "refusing moves")
        assert blue.ask("move", position=blue.position, move="cc")["reason"] == "unavailable"
    red.next("event", kind="downtime")
    play(blue, red, ["cc"])
    refunds = [event["time_given"] for event in red.events if event["kind"] == "downtime"]
    assert sum(refunds) - len(refunds) * TIMED.downtime_bonus_ms >= 2 * MAX_LOCK_WAIT_MS
    eventually(lambda: health(site.one) == "ok")
    assert f"game {game_id} stays locked" in site.one.log.read_text()


def test_a_locked_table_is_an_outage(site):
    _, blue, red = start_game(site.one, site.other)
    with services.holding_locks(site.database, "LOCK games_event"):
        assert blue.ask("move", position=blue.position, move="cc")["reason"] == "unavailable"
        eventually(lambda: health(site.one) == "no database")
    assert red.next("event", kind="downtime")
    play(blue, red, ["cc"])


def test_a_move_made_while_postgresql_hangs_starts_the_other_clock_afterwards(site):
    _, blue, red = start_game(site.one, site.other)
    with site.database.frozen():
        waiting = blue.send("move", position=blue.position, move="cc")
        eventually(lambda: health(site.one) == health(site.other) == "no database")
        blue.raw.send('{"type": "ping"}')
        still_frozen_at = blue.next("pong")["now"]
    assert blue.answer_to(waiting)["type"] == "ack"
    assert red.next("event", dot="cc")["clock"]["starts_at"] >= still_frozen_at
    red.move("dd")
    eventually(lambda: health(site.one) == health(site.other) == "ok")


def test_while_redis_hangs_chat_is_still_limited_and_play_and_presence_go_on(site):
    with site.redis.frozen():
        _, blue, red = start_game(site.one, site.other)
        lines = [blue.send("chat", text=f"hej {number}") for number in range(11)]
        play(blue, red, ["cc", "dd"])
        reasons = [blue.answer_to(line).get("reason") for line in lines]
        assert reasons == [None] * 10 + ["too-many-messages"]
        assert blue.next("presence", blue=True, red=True)


@pytest.mark.slow
def test_after_the_clock_is_set_back_a_restart_is_still_given_back(tmp_path):
    clock = SteppedClock(tmp_path / "clock")
    with Server(tmp_path, clock.command, KROPKI_RATE_MESSAGES="2 per 2 seconds") as server:
        people = Person.guest(server), Person.guest(server)
        game_id = people[0].start_game(people[1])
        blue, red = (person.sit_at(game_id) for person in people)
        assert blue.ask("preview", kind="count")["type"] == "preview"
        red.wait_for(blue.move("aa"))
        clock.step(-600)
        # Leaving shows after two seconds, by when Blue's messages should count no longer.
        assert red.next("presence", blue=True, red=True)
        red.move("bb")
        red.close()
        assert blue.next("presence", red=False, blue=True)
        eventually(lambda: server.backstage(backstage.pretend_gone_for, game_id, "red", 0))
        blue.wait_for(2)
        blue.move("cc")
        server.kill()
        server.start()
        assert people[1].sit_at(game_id).events[-1]["kind"] == "downtime"
