"""Things that happen at the same moment."""

import re
from functools import partial

import pytest

from tests.support import backstage
from tests.support.clients import PASSWORD, Person, fresh_nick
from tests.support.waiting import at_once

# On both in every run. SQLite has one writer at a time, so only PostgreSQL shows a missing lock.
pytestmark = pytest.mark.parametrize("server", ["sqlite", "postgresql-and-redis"], indirect=True)
TRIES = 5


def test_two_devices_that_accept_at_once_reach_one_game(server, people):
    for _ in range(TRIES):
        link = people.blue.invite()
        devices = [people.red, people.red.on_another_device()]
        first, second = at_once(*(lambda d=device, link=link: d.post(link) for device in devices))
        assert first.headers["location"] == second.headers["location"]
    assert len(server.backstage(backstage.games_of, people.red.nick)) == TRIES


def test_of_two_players_who_accept_at_once_one_gets_the_game(server, people):
    rival = Person.guest(server)
    for _ in range(TRIES):
        link = people.blue.invite()
        answers = at_once(*(lambda p=one, link=link: p.post(link) for one in (people.red, rival)))
        assert sorted(answer.status_code for answer in answers) == [302, 409]
    assert len(server.backstage(backstage.games_of, people.blue.nick)) == TRIES


def test_two_invitations_of_one_player_that_are_accepted_at_once_start_one_game(server, people):
    rival = Person.guest(server)
    for _ in range(TRIES):
        answers = at_once(*(partial(one.post, people.blue.invite()) for one in (people.red, rival)))
        assert sorted(answer.status_code for answer in answers) == [302, 409]


def test_two_players_who_accept_each_other_at_once_get_one_game(people):
    for _ in range(TRIES):
        answers = at_once(
            partial(people.blue.post, people.red.invite()),
            partial(people.red.post, people.blue.invite()),
        )
        assert sorted(answer.status_code for answer in answers) == [302, 409]


def test_a_form_sent_several_times_at_once_has_one_answer(people):
    devices = [people.blue.on_another_device() for _ in range(4)]
    links = at_once(*(partial(device.invite, form_id="the same") for device in devices))
    assert len(set(links)) == 1


def test_a_visitors_form_sent_several_times_at_once_makes_one_user(server):
    sign_up = {"nick": fresh_nick("Hela"), "password1": PASSWORD, "password2": PASSWORD}
    guest = Person.guest(server)
    for person, address, fields in [
        (Person(server), "/computer/", {}),
        (Person(server), "/accounts/guest/", {"nick": fresh_nick("Ela")}),
        (Person(server), "/accounts/signup/", sign_up),
        (guest, "/accounts/signup/", sign_up | {"nick": fresh_nick("Hela")}),
    ]:
        person.http.get("/about/")
        tabs = [person.on_another_device() for _ in range(3)]
        answers = at_once(*(partial(tab.post, address, form_id="one", **fields) for tab in tabs))
        assert len({answer.headers["location"] for answer in answers}) == 1
        pages = (tab.http.get("/about/").text for tab in tabs)
        assert len({re.search(r'name="page_user" value="(\d+)"', page)[1] for page in pages}) == 1


def test_an_invitation_accepted_while_it_is_cancelled_is_one_or_the_other(server, people):
    started = 0
    for _ in range(2 * TRIES):
        link = people.blue.invite()
        accepted, cancelled = at_once(
            lambda link=link: people.red.post(link),
            lambda link=link: people.blue.post(f"{link}cancel/"),
        )
        if accepted.is_redirect:
            started += 1
            assert cancelled.headers["location"] == accepted.headers["location"]
        else:
            assert "This invitation was cancelled." in accepted.text
            assert cancelled.headers["location"] == "/"
    assert len(server.backstage(backstage.games_of, people.blue.nick)) == started


def test_invitations_sent_at_once_keep_to_the_limit(people):
    devices = [people.blue.on_another_device() for _ in range(8)]
    answers = at_once(*(lambda d=device: d.post("/invitations/new/") for device in devices))
    assert sum(answer.is_redirect for answer in answers) == 5


def test_two_tabs_that_move_at_once_place_one_dot(people, table):
    game_id, blue, red = table(size="20x20")
    other_tab = people.blue.sit_at(game_id)
    for row in "abcdefghij":
        fields = {"position": red.position}
        sent = [
            (tab, tab.send("move", move=x + row, **fields))
            for tab, x in ((blue, "a"), (other_tab, "c"))
        ]
        answers = [tab.answer_to(command_id) for tab, command_id in sent]
        assert sorted(answer.get("reason", "") for answer in answers) == ["", "stale-position"]
        red.wait_for(fields["position"] + 1)
        red.move(f"t{row}")
    assert len(red.events) == 20
