"""Inviting on one's last terms, answering with others, and who may invite whom."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Privacy
from games.models import Game, Invitation
from tests.support.api import ApiClient
from tests.support.diagrams import BLUE
from tests.support.matches import Match

NEW = "/invitations/new/"
TERMS = {
    "size": "13x11",
    "minutes": "1.5",
    "seconds": "4",
    "colour": "blue",
    "stakes": "rated",
    "live_count": "on",
}


def terms_of(invitation):
    names = "width", "height", "main_ms", "increment_ms", "is_rated", "has_live_count"
    return [getattr(invitation, name) for name in names]


def test_one_press_sends_the_last_terms_once(client_of, member, other, guest):
    client = client_of(member)
    client.post(NEW, TERMS | {"audience": "link"})
    assert "13×11 · 1.5 min + 4 s · count shown · rated" in client.get("/players/Bartek/card/").text
    links = {client.post("/players/Bartek/invite/").url for _ in range(2)}
    sent = Invitation.objects.get(invitee=other)
    assert (links, terms_of(sent)) == (
        {sent.get_absolute_url()},
        [13, 11, 90_000, 4000, True, True],
    )
    client.post("/players/*Józek/invite/")
    assert not Invitation.objects.get(invitee=guest).is_rated
    client_of(other).post(sent.get_absolute_url())
    assert Game.objects.get().has_live_count


def test_the_invitee_answers_with_other_terms(client_of, member, other):
    Privacy.objects.create(user=member, who_may_invite="nobody")
    link = client_of(member).post(NEW, TERMS | {"opponent": "Bartek"}).url
    first, invitee = Invitation.objects.get(), client_of(other)
    assert f"?answer_to={first.pk}" in invitee.get(link).text
    form = invitee.get(NEW, {"answer_to": first.pk}).context["form"]
    answer_link = invitee.post(NEW, form.initial | {"size": "9x9"}).url
    answer = first.answers.get()
    assert (terms_of(answer), answer.colour) == ([9, 9, *terms_of(first)[2:]], "red")
    inviter = client_of(member)
    assert inviter.get(link).url == answer_link
    assert [str(each) for each in member.notifications.unread()] == ["Bartek proposes other terms."]
    assert invitee.post(link).status_code == 409
    assert inviter.post(answer_link).url == Game.objects.get(width=9).get_absolute_url()


def test_a_refused_answer_leaves_the_invitation_open(client_of, member, other, guest, staff):
    client_of(member).post(NEW, {"opponent": "*Józek", "variant": "old-standard"})
    first = Invitation.objects.get()
    answer = {"answer_to": first.pk, "opponent": "Żaneta"}
    for user, changes in (
        (guest, {"variant": "old-standard"}),
        (guest, {"stakes": "rated"}),
        (guest, {"opponent": "Bartek"}),
        (staff, {}),
    ):
        assert client_of(user).post(NEW, answer | changes).status_code >= 400
    assert Invitation.objects.get().is_open
    client_of(member).post(f"{first.get_absolute_url()}cancel/")
    assert "was cancelled" in client_of(guest).post(NEW, answer).text


def test_a_program_can_answer_too(member, other):
    first = ApiClient(member).send("/invitations", opponent="Bartek").json()
    answer = ApiClient(other).send("/invitations", opponent="Żaneta", answer_to=first["id"]).json()
    assert answer["answer_to"] == first["id"]
    assert ApiClient(member).read(f"/invitations/{first['id']}")["status"] == "declined"


@pytest.mark.parametrize(
    ("who", "allowed"), [("everyone", 3), ("members", 2), ("followed", 1), ("nobody", 0)]
)
def test_a_member_chooses_who_may_invite_them(client_of, member, other, staff, guest, who, allowed):
    member.relationships.create(other=other, kind="follows")
    Privacy.objects.create(user=member, who_may_invite=who)
    for path, fields in ((NEW, {"opponent": "Żaneta"}), ("/players/Żaneta/invite/", {})):
        statuses = [
            client_of(each).post(path, fields).status_code for each in (other, staff, guest)
        ]
        assert statuses == [302] * allowed + [409] * (3 - allowed)


@pytest.mark.parametrize(("hours_ago", "status"), [(0, 302), (2, 409)])
def test_a_rematch_passes_that_choice_only_just_after_the_game(
    client_of, member, other, hours_ago, status
):
    Privacy.objects.create(user=member, who_may_invite="nobody")
    match = Match(member, other).play("aa bb").won_by(BLUE)
    Game.objects.update(ended_at=timezone.now() - timedelta(hours=hours_ago))
    assert client_of(other).post(f"{match.url}rematch/").status_code == status
