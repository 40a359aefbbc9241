"""A class's teachers, and its end."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Club, User
from chat.models import Line, conversation_key
from clubs.services import closing
from games.models import Game, Total
from players.models import Sanction
from players.services import deletion, moderation
from studies import services as studies
from studies.models import Study
from tests.support.chat import post_line
from tests.support.clients import PASSWORD
from tests.support.clubs import make_class, manage, told
from tests.support.diagrams import BLUE
from tests.support.matches import Match
from tests.support.studies import content_of


def test_a_teacher_sees_nothing_until_they_accept(client_of, member, other, guest):
    club, pupil = make_class(member, "Sarna")
    teacher, invited, address = client_of(member), client_of(other), club.get_absolute_url()
    assert invited.post(f"{address}teach/").status_code == 409
    assert manage(teacher, club, "teacher", nick=guest.nick).status_code == 409
    assert manage(teacher, club, "teacher", nick=pupil.nick).status_code == 400
    assert manage(teacher, club, "promote", member=pupil.pk).status_code == 409
    manage(teacher, club, "teacher", nick="bartek")
    assert told(other) == ["Żaneta invites you to teach the class Klasa 4b."]
    assert [invited.get(each).status_code for each in (address, "/players/Sarna/")] == [404, 404]
    assert "invited to teach" in invited.get("/clubs/").text
    assert invited.post(f"{address}teach/").url == address
    assert invited.get("/players/Sarna/").status_code == 200
    manage(invited, club, "remove", member=member.pk)
    assert teacher.get(address).status_code == 404


def test_scenario_34_every_teacher_reaches_every_pupil(client_of, member, other, staff):
    third = User.objects.create(nick="Celina")
    founder = client_of(member)
    address = founder.post("/clubs/new/", {"name": "4b", "kind": "class"}).url
    club = Club.objects.get()
    for teacher in (other, third):
        manage(founder, club, "teacher", nick=teacher.nick)
        client_of(teacher).post(f"{address}teach/")
    founder.post(f"{address}pupils/", {"names": "Ala Próbna"})
    pupil = club.pupils.get()
    deletion.delete_account(member)

    page = f"/admin/accounts/user/{pupil.pk}/change/"
    assert "Próbna" not in client_of(staff).get(page).text
    client_of(staff).post(page, {"deed": "warn", "warning": "Graj uczciwie"})
    assert told(pupil) == ["A moderator has warned you. The warning is on your profile."]
    assert "Graj uczciwie" in client_of(pupil).get(pupil.get_absolute_url()).text
    for teacher in (other, third):
        client = client_of(teacher)
        assert f"A moderator has warned or sanctioned your pupil {pupil}." in told(teacher)
        assert "Graj uczciwie" in client.get(pupil.get_absolute_url()).text
        assert "Ala Próbna" in client.get(f"{address}pupils/").text
        assert client.post(f"/messages/{pupil}/", {"text": "Porozmawiajmy"}).status_code == 302
        before = User.objects.get(pk=pupil.pk).password
        client.post(f"{address}pupils/{pupil.pk}/reset/")
        assert User.objects.get(pk=pupil.pk).password != before


def test_a_warning_is_for_its_player_alone(client, client_of, member, other, staff):
    page = f"/admin/accounts/user/{member.pk}/change/"
    client_of(staff).post(page, {"deed": "warn", "warning": " "})
    assert not Sanction.objects.exists()
    client_of(staff).post(page, {"deed": "warn", "warning": "Bez <b>obelg"})
    seen = [
        each.get("/players/Żaneta/").text for each in (client_of(member), client_of(other), client)
    ]
    assert ["Bez &lt;b&gt;obelg" in each for each in seen] == [True, False, False]


@pytest.mark.parametrize("how", ["deleted", "banned"])
def test_a_class_without_a_teacher_is_closed_and_not_opened_up(
    client, client_of, member, other, staff, how
):
    club, pupil, mate = make_class(member, "Sarna", "Zubr", pupils_may_talk=True)
    game = Match(pupil, mate).play("aa bb").won_by(BLUE)
    if how == "deleted":
        deletion.delete_account(member)
    else:
        moderation.sanction(staff, member, Sanction.Kind.BAN)
    child = client_of(pupil)
    assert "Your class is closed" in child.get("/").text
    assert child.get("/puzzles/").status_code == 200
    assert child.post("/messages/Zubr/", {"text": "hej"}).status_code == 404
    assert child.post("/invitations/new/", {"opponent": "Bartek"}).status_code == 200
    assert child.post("/pairing/", {"setting": "territory-15"}).status_code == 403
    for address in (club.get_absolute_url(), "/players/Sarna/", game.url):
        assert {each.get(address).status_code for each in (client, client_of(other))} == {404}

    if how == "deleted":
        page = f"/admin/accounts/club/{club.pk}/change/"
        client_of(staff).post(page, {"deed": "appoint", "nick": staff.nick})
        assert not Club.objects.open().exists()
        client_of(staff).post(page, {"deed": "appoint", "nick": "Bartek"})
    else:
        moderation.sanction(staff, member, Sanction.Kind.UNBAN)
    assert child.get("/").url == club.get_absolute_url()
    assert list(club.leaders()) == [other if how == "deleted" else member]


def test_a_closed_class_is_deleted_after_180_days(member):
    make_class(member, "Sarna")
    deletion.delete_account(member)
    for days, is_left in ((179, True), (181, False)):
        Club.objects.update(closed_at=timezone.now() - timedelta(days))
        closing.delete_long_closed()
        assert Club.objects.exists() == User.objects.exists() == is_left


def test_deleting_a_class_deletes_all_its_data(client_of, member, other):
    club, pupil, mate = make_class(member, "Sarna", "Zubr")
    _, other_pupil = make_class(member, "Borsuk")
    Match(pupil, mate, is_rated=True).play("aa bb").won_by(BLUE)
    Match(pupil, member).play("aa bb").won_by(BLUE)
    Match(mate, None).play("aa")
    kept = {Match(member, other).id, Match(member, other_pupil).id}
    post_line(member.pk, club.room, "Dzień dobry")
    post_line(member.pk, conversation_key(member.pk, pupil.pk), "Brawo")
    studies.create(member, "Lekcja", content_of(), club=club)
    assert (
        client_of(member).post(f"/clubs/{club.pk}/delete/", {"current": PASSWORD}).url == "/clubs/"
    )
    assert {each.nick for each in User.objects.all()} == {"Żaneta", "Bartek", "Borsuk"}
    assert {each.pk for each in Game.objects.all()} == kept
    assert Line.objects.count() == Study.objects.count() == 0
    assert not Total.objects.filter(lost__gt=0).exists()
