"""The computer at a real table. Its play itself is tested in tests/computer."""

import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support import users
from tests.support.clients import Person
from tests.support.server import Server
from tests.support.waiting import eventually

pytestmark = pytest.mark.usefixtures("compiled_search")


def against_the_computer(server, person=None, **fields):
    person = person or Person.guest(server)
    link = person.post("/computer/", **{"colour": "blue", "level": "3", **fields}).headers[
        "location"
    ]
    return person, link.split("/")[2], person.sit_at(link.split("/")[2])


def reply_to(socket, move):
    seq = socket.move(move)
    return socket.next("event", seq=seq + 1)


def start_a_child(server):
    reply_to(against_the_computer(server, level="1")[2], "ee")


def free_after(reply):
    """The computer's choice is not seeded, so no point is sure to be left."""
    return "ba" if reply["dot"] == "ab" else "ab"


@pytest.fixture(scope="module")
def fragile_server(tmp_path_factory):
    """With the usual limit on a child's time. Tests kill it and its children."""
    with Server(tmp_path_factory.mktemp("fragile")) as server:
        yield server


def test_it_moves_grants_a_takeback_and_declines_an_early_count(server):
    _, _, socket = against_the_computer(server)
    assert reply_to(socket, "ee")["colour"] == "red"
    for kind, answer in [("count", "decline"), ("draw", "decline"), ("takeback", "takeback")]:
        offer = socket.do("offer", kind=kind)
        assert socket.next("event", seq=offer + 1)["kind"] == answer
    assert socket.events[-1]["moves"] == 0
    assert reply_to(socket, "ff")["moves"] == 2


def from_position(server, variant, blue, red, moves="", size=5, level="6"):
    """Seats a member as Blue against the computer, after Red's and Blue's `moves`."""
    member, colours = users.new_member(server), ("red", "blue")
    steps = [{"parent": -1, "to_move": "red" if moves else "blue"}] + [
        {"parent": at, "kind": "move", "colour": colours[at % 2], "dot": dot}
        for at, dot in enumerate(moves.split())
    ]
    tree = {"variant": variant, "width": size, "height": size, "steps": steps}
    member.http.get("/")
    stored = member.http.post(
        "/studies/position/",
        json={"tree": tree | {"set_up": {"blue": blue, "red": red}}},
        headers={"X-CSRFToken": member.http.cookies["csrftoken"]},
    )
    started = member.post(f"/computer/?position={stored.json()['id']}", colour="blue", level=level)
    return member.sit_at(started.headers["location"].split("/")[2])


def test_it_presses_a_stop_that_wins_and_then_refuses_a_draw(server):
    socket = from_position(server, "no-territory", "bb", "baabcb", moves="bc")
    assert reply_to(socket, "ed")["kind"] == "stop"
    offer = socket.do("offer", kind="draw")
    assert socket.next("event", seq=offer + 1)["kind"] == "decline"
    socket.do("stop")
    assert socket.next("event", kind="end")["result"] == "W+1"


def test_it_plays_on_after_a_stop_that_came_while_it_thought_and_then_stops_too(server):
    # The four dots on the right reach the edge only through their pool, so STOP leaves them.
    socket = from_position(server, "no-territory", "aebecdcfdeee", "", size=9, level="8")
    start_a_child(server)
    with server.frozen_children():
        socket.move("aa")
        eventually(lambda: server.metric("kropki_computer_jobs"))
        socket.do("stop")
    end = socket.next("event", kind="end")
    assert (end["ending"], end["result"]) == ("both-stopped", "W+4")


def test_it_accepts_the_end_of_a_settled_old_standard_game(server):
    # Only the corners are free.
    socket = from_position(server, "old-standard", "bacadaabbbcbdbebacbc", "ccdcecadbdcdddedbecede")
    socket.do("offer", kind="end")
    assert socket.next("event", kind="end")["ending"] == "agreed-end"


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_the_game_goes_on_when_a_child_fails(fragile_server, blow):
    _, _, socket = against_the_computer(fragile_server)
    reply = reply_to(socket, "aa")
    for child in fragile_server.children():
        child.send_signal(blow)
    assert reply_to(socket, free_after(reply))["kind"] == "move"


def test_a_cache_that_an_older_release_left_is_filled_at_start_while_pages_are_served(tmp_path):
    cache = tmp_path / "numba"
    (cache / "older").mkdir(parents=True)
    with Server(tmp_path, NUMBA_CACHE_DIR=str(cache)) as server:
        eventually(lambda: any(cache.rglob("*.nbc")))
        assert Person.guest(server).nick.startswith("*")


def test_the_game_goes_on_after_a_restart_and_no_child_is_left_behind(fragile_server):
    person, game_id, socket = against_the_computer(fragile_server, level="5", size="30")
    socket.move(free_after(reply_to(socket, "aa")))
    children = fragile_server.children()
    fragile_server.kill()
    assert children
    eventually(lambda: not any(map(is_alive, children)))
    fragile_server.start()
    assert person.sit_at(game_id).next("event", moves=4)["colour"] == "red"


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_one_person_s_questions_wait_for_one_another_and_not_for_others(server):
    start_a_child(server)
    person = Person.guest(server)
    tree = {"variant": "territory", "width": 30, "height": 30, "steps": [{"parent": -1}]}

    def suggestion(asker):
        token = {"X-CSRFToken": asker.http.cookies["csrftoken"]}
        return lambda: asker.http.post("/studies/suggest/", json={"tree": tree}, headers=token)

    with ThreadPoolExecutor(5) as threads, server.frozen_children():
        greedy = [threads.submit(suggestion(person)) for _ in range(4)]
        eventually(lambda: sum(answer.done() for answer in greedy) >= 3)
        other = threads.submit(suggestion(Person.guest(server)))
        eventually(lambda: other.done() or server.metric("kropki_computer_jobs") >= 2)
    assert sorted(answer.result().status_code for answer in greedy) == [200, 409, 409, 409]
    assert len(other.result().json()["moves"]) > 1
