"""The computer, for a crowd and across workers."""

import signal
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest

from studies.reviews.progress import QUEUE
from tests.support import backstage, services, users
from tests.support.clients import Person, play
from tests.support.patience import be_patient
from tests.support.server import NO_RATE_LIMITS, Server, migrated_postgresql
from tests.support.waiting import TIMEOUT_SECONDS, at_once

EMPTY_BOARD = {"variant": "territory", "width": 15, "height": 15, "steps": [{"parent": -1}]}

pytestmark = pytest.mark.usefixtures("compiled_search")


class Thinker(Server):
    ready_line = "Kropki is thinking"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Two workers that do no thinking, and one that does nothing else and has no database."""
    folder = tmp_path_factory.mktemp("site")
    with migrated_postgresql() as database, services.redis() as redis, ExitStack() as stack:
        settings = {"REDIS_URL": redis.url, **NO_RATE_LIMITS}
        web = settings | {"DATABASE_URL": database.url, "KROPKI_ROLE": "web"}
        nowhere = "postgresql://nobody@127.0.0.1:1/none"
        thinker = Thinker(folder, KROPKI_ROLE="computer", DATABASE_URL=nowhere, **settings)
        one, other = (Server(folder, prepare=be_patient, **web) for _ in range(2))
        for each in (one, other, thinker):
            each.launch()
        for each in (one, other, thinker):
            stack.enter_context(each)
        yield SimpleNamespace(one=one, other=other, thinker=thinker, redis=redis)


def ask(person, path, **body):
    if "csrftoken" not in person.http.cookies:
        person.http.get("/")
    token = {"X-CSRFToken": person.http.cookies["csrftoken"]}
    return person.http.post(path, json=body, headers=token)


def against_the_computer(server):
    person = Person.guest(server)
    link = person.post("/computer/", colour="blue", level="1").headers["location"]
    return person.sit_at(link.split("/")[2])


def reply_to(socket, move):
    return socket.next("event", seq=socket.move(move) + 1)


def test_a_worker_that_does_no_thinking_has_its_games_played_by_one_that_does(site):
    assert reply_to(against_the_computer(site.one), "ee")["colour"] == "red"
    assert site.thinker.children()
    assert not site.one.children()


def test_a_class_behind_one_address_all_get_a_suggestion(site):
    pupils = [Person(site.one) for _ in range(40)]
    for pupil in pupils:
        pupil.http.get("/accounts/login/")
    answers = at_once(
        *(lambda each=each: ask(each, "/studies/suggest/", tree=EMPTY_BOARD) for each in pupils)
    )
    assert [answer.status_code for answer in answers] == [200] * 40
    assert all(answer.json()["moves"] for answer in answers)


def test_many_who_review_one_game_on_two_workers_add_to_one_review(site):
    blue, red = users.new_member(site.one), users.new_member(site.other)
    game_id = blue.start_game(red, size="9x9")
    sockets = blue.sit_at(game_id), red.sit_at(game_id)
    play(*sockets, ["cc", "dc", "dd", "cd"])
    sockets[0].do("resign")

    def review(person):
        address = f"/games/{game_id}/review/"
        ask(person, address).raise_for_status()
        socket = person.connect(f"/ws{address}")
        messages = iter(lambda: socket.next("progress", "ended"), {"type": "ended"})
        progress = [message["done"] for message in messages]
        return progress, ask(person, address).json()

    readers = [users.new_member(server) for server in (site.one, site.other) * 3]
    histories = at_once(*(lambda each=each: review(each) for each in readers))
    for progress, findings in histories:
        assert progress == sorted(progress)
        assert (findings["type"], findings) == ("findings", histories[0][1])
    estimates, examined = site.one.backstage(backstage.review_of, game_id)
    assert len(estimates) == 5
    assert 2 <= examined <= 4


def test_a_review_waits_in_its_place_while_the_computer_is_busy_and_then_goes_on(site):
    person = users.new_member(site.one)
    records = [f"(;GM[40]SZ[7];B[cc];W[{dot}])" for dot in ("aa", "bb", "dd", "ee", "ff")]
    games = [person.post("/games/import/", text=each).headers["location"] for each in records]
    with services.frozen(psutil.Process(site.thinker.process.pid)):
        for game in games:
            ask(person, f"{game}review/").raise_for_status()
        last = person.on_another_device(site.other).connect(f"/ws{games[-1]}review/")
        assert last.next("progress", place=len(games) - QUEUE.slots)["done"] == 0
    last.next("ended")
    assert len(ask(person, f"{games[-1]}review/").json()["estimates"]) == 3


@pytest.mark.slow
def test_a_game_goes_on_after_the_thinker_and_redis_have_been_down(site):
    socket = against_the_computer(site.other)
    site.thinker.process.send_signal(signal.SIGTERM)
    assert site.thinker.process.wait(TIMEOUT_SECONDS) == 0
    seq = socket.move("ee")
    site.redis.stop()
    site.thinker.start()
    site.redis.start()
    assert socket.next("event", seq=seq + 1)["kind"] == "move"


@pytest.mark.parametrize(
    ("role", "reason"), [("web", "needs REDIS_URL"), ("both", "must be all, web or computer")]
)
def test_a_role_that_cannot_work_is_refused_with_the_reason(tmp_path, role, reason):
    run = Server(tmp_path).manage("serve", KROPKI_ROLE=role, REDIS_URL="")
    assert (run.returncode, reason in run.stderr, "Traceback" in run.stderr) == (1, True, False)
