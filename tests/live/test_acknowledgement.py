import threading

from games.live.table_room import TableRoom
from games.play import submissions
from tests.support.clients import Person
from tests.support.server import Server
from tests.support.waiting import TIMEOUT_SECONDS


def acknowledge_only_after_a_whole_search():
    submit_batch, catch_up = submissions.submit_batch, TableRoom.refresh_all
    committed, searched = threading.Event(), threading.Event()

    def submit_and_pause(batch):
        outcomes = submit_batch(batch)
        committed.set()
        assert searched.wait(TIMEOUT_SECONDS)
        return outcomes

    async def catch_up_and_tell(*arguments):
        began_after_commit = committed.is_set()
        await catch_up(*arguments)
        if began_after_commit:
            searched.set()

    submissions.submit_batch, TableRoom.refresh_all = submit_and_pause, catch_up_and_tell


def test_the_search_for_lost_events_does_not_overtake_an_acknowledgement(tmp_path):
    with Server(tmp_path, prepare=acknowledge_only_after_a_whole_search) as server:
        blue = Person.guest(server)
        socket = blue.sit_at(blue.start_game(Person.guest(server)))
        socket.send("move", position=0, move="aa")
        assert socket.next("ack", "event")["type"] == "ack"
