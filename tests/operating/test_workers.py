from functools import partial

import pytest
from redis import Redis
from websockets.exceptions import ConnectionClosed

from tests.support import backstage, services
from tests.support.clients import Person, play
from tests.support.waiting import TIMEOUT_SECONDS, eventually, free_port


@pytest.fixture(scope="module")
def site_database():
    """Nobody has migrated it, so the two workers must agree on who does."""
    with services.postgresql() as database:
        yield database


@pytest.fixture
def on_two_workers(site):
    """Two players, each of whom only ever reaches one worker."""
    return Person.member(site.one), Person.guest(site.one).on_another_device(site.other)


def test_two_workers_show_one_site(site, on_two_workers):
    _, guest = on_two_workers
    lobbies = [person.connect("/ws/lobby/") for person in on_two_workers]
    eventually(lambda: guest.nick in lobbies[0].next("lobby").get("players", ""))
    lobbies[0].ask("chat", text="hej")
    assert lobbies[1].next("chat")["lines"][-1]["text"] == "hej"

    waiting = []
    for person in on_two_workers:
        person.post("/pairing/", setting="territory-15")
        waiting.append(person.connect("/ws/lobby/?page=/pairing/"))
    [game_id] = eventually(lambda: site.one.backstage(backstage.games_of, guest.nick))
    blue, red = sorted(
        (each.sit_at(game_id) for each in on_two_workers), key=lambda it: it.table["you"]
    )
    assert blue.next("presence", blue=True, red=True)
    play(blue, red, ["aa", "bb"])


def test_a_limit_is_shared_by_the_workers(site):
    guessers = Person(site.one), Person(site.other)
    tries = [
        guessers[n % 2].post("/accounts/login/", username="ktoś", password="x") for n in range(11)
    ]
    assert [answer.status_code for answer in tries] == [200] * 10 + [429]


def test_a_worker_that_is_told_to_stop_sends_its_players_on(site, on_two_workers):
    member, guest = on_two_workers
    game_id = member.start_game(guest)
    blue, red = member.sit_at(game_id), guest.sit_at(game_id)
    command = {"id": "under way", "position": 0, "move": "aa"}
    blue.send("move", **command)
    site.one.process.terminate()
    with pytest.raises(ConnectionClosed) as closed:
        blue.next("never")
    status = site.one.process.wait(TIMEOUT_SECONDS)
    site.one.start()
    assert (closed.value.rcvd.code, status) == (4503, 0)
    blue = member.on_another_device(site.other).sit_at(game_id)
    red.wait_for(blue.do("move", **command))
    play(red, blue, ["bb", "cc"])
    # After a slow restart there is also an event that gives time back.
    events = member.sit_at(game_id).events
    assert [event["dot"] for event in events if event["kind"] != "downtime"] == ["aa", "bb", "cc"]


@pytest.mark.parametrize("killed", ["one", "other"])
def test_whichever_worker_dies_the_other_does_the_leader_s_jobs(site, killed):
    dead, survivor = (site.one, site.other)[:: 1 if killed == "one" else -1]
    dead.kill()
    people = Person.guest(survivor), Person.guest(survivor)
    waiting = []
    for person in people:
        person.post("/pairing/", setting="territory-30")
        waiting.append(person.connect("/ws/lobby/?page=/pairing/&setting=territory-30"))
    try:
        eventually(lambda: survivor.backstage(backstage.games_of, people[0].nick))
    finally:
        dead.start()


def test_play_goes_on_without_redis(site, on_two_workers):
    member, guest = on_two_workers
    game_id = member.start_game(guest)
    blue, red = member.sit_at(game_id), guest.sit_at(game_id)
    site.redis.stop()
    play(blue, red, ["aa", "bb"])
    site.redis.start()
    play(blue, red, ["cc", "dd"])
    assert blue.events == red.events
    with Redis.from_url(site.redis.url) as redis:
        [channel] = eventually(lambda: redis.pubsub_channels(f"*{game_id}"))
        eventually(lambda: redis.pubsub_numsub(channel) == [(channel, 2)])


def try_to_sit(person, game_id):
    socket = person.connect(f"/ws/games/{game_id}/")
    return socket.next("table", "refused")["type"] == "table" and socket


def test_while_the_database_is_down_a_move_is_refused_and_then_play_resumes(site, on_two_workers):
    site.one.may_log_errors = True
    member, guest = on_two_workers
    game_id = member.start_game(guest)
    blue, red = member.sit_at(game_id), guest.sit_at(game_id)
    play(blue, red, ["aa", "bb"])
    site.database.stop()
    command = {"position": blue.position, "move": "cc"}
    answer = blue.ask("move", **command)
    assert (answer["type"], answer["reason"]) == ("refused", "unavailable")
    page = member.http.get("/")
    assert (page.status_code, "Back in a moment" in page.text) == (503, True)
    assert page.headers["Retry-After"] == "5"
    assert Person(site.one).http.get("/healthz").status_code == 503
    site.database.start()
    for person in on_two_workers:
        eventually(lambda it=person: it.http.get("/healthz").json() == {"status": "ok"})
    # A worker that was slower to get back than its peer has rightly closed its sockets.
    blue, red = (eventually(partial(try_to_sit, each, game_id)) for each in on_two_workers)
    eventually(lambda: blue.ask("move", **command)["type"] == "ack")
    assert red.next("event", dot="cc")


@pytest.mark.slow
def test_set_ups_that_cannot_work_are_refused_with_the_reason(site, own_server):
    eventually(lambda: Person(site.other).http.get("/healthz").is_success)
    for server, change, reason in [
        (own_server, {}, "Several servers need Redis"),
        (site.other, {"REDIS_URL": ""}, "Several servers need Redis"),
        (site.other, {"KROPKI_SECRET_KEY": "another"}, "the same KROPKI_SECRET_KEY"),
        (
            site.other,
            {"DATABASE_URL": f"postgresql://me:sekret@127.0.0.1:{free_port()}/x"},
            "Cannot use the database",
        ),
    ]:
        run = server.manage("serve", "--port", "0", **change)
        assert (run.returncode, reason in run.stderr) == (1, True), run.stderr
        assert "sekret" not in run.stderr
