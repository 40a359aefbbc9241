"""A class behind one address, with the real limits and the real Argon2."""

import pytest
from websockets import ConnectionClosed

from accounts.models import User
from tests.support import school, users
from tests.support.clubs import make_class
from tests.support.patience import be_patient
from tests.support.server import Server


def _found_class(nick):
    return make_class(User.objects.get(nick=nick))[0].get_absolute_url()


def _id_of(nick):
    return User.objects.get(nick=nick).pk


def test_thirty_pupils_log_in_at_once_and_a_reset_ends_a_socket(tmp_path):
    with Server(tmp_path, prepare=be_patient) as server:
        teacher = users.new_member(server)
        club = server.backstage(_found_class, teacher.nick)

        def press(person):
            return school.add_pupils(person, club, 30, form_id="double click")

        cards, again = school.all_at_once(press, [teacher, teacher.on_another_device()])
        assert (len(cards), again) == (30, cards)

        pupils = school.log_in_together(server, cards)
        pages = school.all_at_once(lambda pupil: pupil.http.get(club), pupils)
        assert [page.status_code for page in pages] == [200] * 30

        socket = pupils[0].connect("/ws/lobby/")
        socket.next("lobby")
        teacher.post(f"{club}pupils/{server.backstage(_id_of, pupils[0].nick)}/reset/")
        with pytest.raises(ConnectionClosed):
            socket.next("a message that never comes")
