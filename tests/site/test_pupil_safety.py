"""Whom a pupil meets. tests/support/access_table.py has what each address shows."""

import re
from itertools import permutations

import pytest

from accounts.models import Club, Relationship, User
from accounts.models.privacy import Concealment
from chat import access, conversations
from chat.models import conversation_key
from clubs.services import members
from games.lobby import drawing, invitations
from games.models import Game, Invitation
from games.play.presence import room_of
from kropki import Options
from players import ranking
from runtime.errors import Refusal
from tests.support.chat import post_line, texts_for
from tests.support.clients import PASSWORD
from tests.support.clubs import make_class, make_club, manage
from tests.support.diagrams import BLUE
from tests.support.matches import Match
from tests.support.tournaments import Cup


@pytest.fixture
def school(member):
    """Żaneta's class, and two of its pupils."""
    return make_class(member, "Sarna", "Zubr")


@pytest.fixture
def outsiders(other, guest):
    """A member, a guest, and a pupil of the member's own class."""
    return other, guest, make_class(other, "Borsuk")[1]


class TestChat:
    def test_scenario_35_a_new_kind_of_room_is_closed_to_pupils(self, school, other, monkeypatch):
        club, pupil, _ = school
        Club.objects.update(pupils_may_talk=True)
        rooms = {
            "open": access.Audience(),
            "member": access.Audience({pupil.pk: "", other.pk: ""}, is_open=False),
            "own": access.Audience(classroom=club.pk),
        }
        monkeypatch.setitem(access._rules, "new", rooms.get)
        for key in ("new-open", "new-member", "lobby", make_club(other, pupil).room):
            post_line(other.pk, key, "hej")
            assert texts_for(pupil.pk, key) is None
            with pytest.raises(Refusal):
                post_line(pupil.pk, key, "hej")
        post_line(pupil.pk, "new-own", "hej")
        assert texts_for(pupil.pk, "new-own") == ["hej"]
        assert texts_for(other.pk, "new-own") is texts_for(None, "new-own") is None

    def test_scenario_35_nothing_from_outside_is_pushed(self, school, outsiders):
        pupil = school[1]
        for stranger in outsiders:
            with pytest.raises(Refusal):
                post_line(stranger.pk, conversation_key(stranger.pk, pupil.pk), "hej")
            with pytest.raises(Refusal):
                invitations.invite(stranger, Options(), None, invitee=pupil)
        assert not pupil.notifications.exists()

    def test_scenario_36_the_teacher_chooses_whether_classmates_write(
        self, school, member, client_of
    ):
        club, pupil, mate = school
        table = room_of(Match(pupil, mate).id)
        keys = club.room, conversation_key(pupil.pk, mate.pk), table
        for key in keys:
            with pytest.raises(Refusal, match="only to a teacher"):
                post_line(pupil.pk, key, "hej")
        post_line(pupil.pk, conversation_key(pupil.pk, member.pk), "Proszę pani!")
        post_line(member.pk, club.room, "Dzień dobry")
        manage(client_of(member), club, "edit", name=club.name, pupils_may_talk="on")
        for key in keys:
            post_line(pupil.pk, key, "hej")
        assert [texts_for(mate.pk, key) for key in keys] == [
            ["Dzień dobry", "hej"],
            ["hej"],
            ["hej"],
        ]

    def test_scenario_36_private_notes_work_with_no_chat(self, school, client_of):
        _, pupil, mate = school
        client = client_of(pupil)
        sent = client.post("/invitations/new/", {"opponent": "Zubr", "clock": "days"})
        url = client_of(mate).post(sent.url).url
        saved = client.post(f"{url}notes/", {"notes": "plan", "previous": ""}, "application/json")
        assert saved.status_code == 200
        assert "plan</textarea>" in client.get(url).text
        assert "plan</textarea>" not in client_of(mate).get(url).text

    def test_a_teacher_can_write_to_a_whole_class(self, member, monkeypatch):
        monkeypatch.setattr(conversations, "MAX_BEGUN_A_DAY", 1)
        _, *pupils = make_class(member, "Sarna", "Zubr")
        for pupil in pupils:
            post_line(member.pk, conversation_key(member.pk, pupil.pk), "Brawo")
        assert conversations.unread_by_user([each.pk for each in pupils]).total() == 2


class TestGames:
    def test_no_game_with_an_outsider_begins(self, school, outsiders):
        pupil = school[1]
        for stranger in outsiders:
            with pytest.raises(Refusal):
                Match(pupil, stranger)
        for_anyone = invitations.invite(outsiders[0], Options(), None)
        with pytest.raises(Refusal):
            invitations.accept(for_anyone.pk, pupil)
        for by_link in (False, True):
            with pytest.raises(Refusal, match="from your class"):
                invitations.invite(pupil, Options(), None, by_link=by_link)

    def test_only_games_between_pupils_are_rated_and_on_no_leaderboard(self, school, member):
        _, pupil, mate = school
        with pytest.raises(Refusal, match="between two pupils"):
            invitations.invite(member, Options(), None, invitee=pupil, is_rated=True)
        assert not Match(member, pupil, is_rated=True).game.is_rated
        Match(pupil, mate, is_rated=True).play("aa bb").won_by(BLUE)
        assert pupil.ratings.get().games == 1
        assert ranking.leaderboard("territory") == []

    def test_the_class_sees_its_games_and_a_pupil_no_other(self, school, member, other, client_of):
        _, pupil, mate = school
        own = Match(mate, None).play("aa bb").won_by(BLUE)
        public = Match(member, other).play("aa bb").won_by(BLUE)
        for address in ("/games/?player=", "/games/?player=Zubr", "/players/Zubr/"):
            assert own.url in client_of(pupil).get(address).text
        assert own.url in client_of(member).get("/games/?player=Zubr").text
        for address in ("/games/?player=", "/games/?player=Żaneta", "/players/Żaneta/"):
            assert public.url not in client_of(pupil).get(address).text

    def test_an_event_s_table_with_an_outsider_has_no_chat_and_no_profile(
        self, school, member, client_of
    ):
        club, pupil, _ = school
        Club.objects.update(pupils_may_talk=True)
        cup = Cup(member, 1, stakes="rated")
        cup.field(member, "Sarna", club=club.pk)
        game = cup.start().undecided()[0].game
        assert not game.is_rated
        for own, other in permutations([pupil, User.objects.get(nick="P1")]):
            page = client_of(own).get(game.get_absolute_url()).text
            assert other.nick in page
            assert other.get_absolute_url() not in page
            assert 'id="chat"' not in page
            with pytest.raises(Refusal):
                post_line(own.pk, room_of(game.pk), "hej")

    def test_a_pupil_inherits_nothing_from_a_guest(self, school, guest, other, client_of):
        pupil = school[1]
        pupil.set_password(PASSWORD)
        pupil.save()
        public = Match(guest, other).play("aa bb").won_by(BLUE)
        post_line(guest.pk, "lobby", "hej")
        browser = client_of(guest)
        browser.post("/accounts/login/", {"username": "Sarna", "password": PASSWORD})
        assert browser.get("/").url == school[0].get_absolute_url()
        assert public.game.title == "*Józek – Bartek"
        assert not pupil.chat_lines.exists()


def test_only_the_class_learns_that_a_pupil_is_online(school, member, outsiders):
    _, pupil, mate = school
    concealment = Concealment([pupil.pk])
    viewers = [None, *(each.pk for each in (*outsiders, member, mate))]
    assert [concealment.hides(pupil.pk, each) for each in viewers] == [True] * 4 + [False] * 2
    assert list(drawing.draw({pupil.pk: "Sarna", member.pk: "Żaneta"}, ["en"]).players) == [
        member.pk
    ]


def test_classmates_can_block_each_other_but_not_the_teacher(school, client_of):
    client = client_of(school[1])
    ties = [("Zubr", "block"), ("Żaneta", "block"), ("Żaneta", "follow")]
    answers = [client.post(f"/players/{nick}/tie/", {"tie": tie}) for nick, tie in ties]
    assert [each.status_code for each in answers] == [302, 403, 403]
    assert Relationship.objects.count() == 1


def test_a_teacher_who_leaves_keeps_no_way_to_a_pupil(school, member, other, client_of):
    club, pupil, mate = school
    club.memberships.create(user=other, role="leader")
    key, theirs = conversation_key(member.pk, pupil.pk), Match(pupil, mate)
    own = Match(member, pupil).play("aa bb").won_by(BLUE)
    post_line(pupil.pk, key, "Proszę pani!")
    invitations.invite(member, Options(), None, invitee=pupil)
    members.leave(club.pk, member)
    client = client_of(member)
    for address in ("/players/Sarna/", "/messages/Sarna/", theirs.url, club.get_absolute_url()):
        assert client.get(address).status_code == 404
    assert "Sarna" not in client.get("/messages/").text
    assert "sent you a message" not in client.get("/inbox/").text
    assert texts_for(member.pk, key) is texts_for(pupil.pk, room_of(own.id)) is None
    assert not Invitation.objects.open().exists()
    assert client.post(f"{own.url}rematch/").status_code == 409
    assert User.objects.get(pk=member.pk).sockets_closed_at
    assert Game.objects.accessible_to(member).get() == own.game


def test_every_link_that_a_pupil_is_shown_opens(school, client_of, settings):
    settings.EMAIL_HOST = "127.0.0.1"
    _, pupil, mate = school
    Match(pupil, mate).play("aa bb").won_by(BLUE)
    Match(pupil, mate)
    client, sources, refused = client_of(pupil), {"/": ""}, {}
    for address in (waiting := ["/"]):
        page = client.get(address, follow=True)
        if page.status_code != 200:
            refused[address] = sources[address]
        is_page = page["Content-Type"].startswith("text/html")
        for link in re.findall(r'<a [^>]*href="(/[^"?#]*)', page.text if is_page else ""):
            if link not in sources:
                sources[link] = address
                waiting.append(link)
    assert len(sources) > 25
    assert refused == {}
