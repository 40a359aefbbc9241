"""Who opens a class's events, and what becomes of a pupil's nick in anyone else's."""

import pytest
from django.test import Client

from accounts.models import User
from chat.access import audience_of, may_read
from clubs.pupils.models import Pupil
from clubs.services import closing
from games.models import Game
from kropki import Colour
from tests.support.clubs import make_class, make_club
from tests.support.tournaments import Cup, PaperCup, TeamMatch, events_shown, leave, player
from tournaments.models import Tournament
from tournaments.page_room import Reader, contents_for
from tournaments.services import challenges

NICKS = "Borsuk1", "Sowa2"
PAGES = (
    *("", "standings.csv", "teams.csv", "games.sgf", "projector/"),
    *("print/pairings/", "print/standings/", "print/sheets/"),
)


@pytest.fixture
def classroom(member):
    return make_class(member, *NICKS, "Kret3")[0]


@pytest.fixture
def open_cup(classroom, member, other):
    """A stranger's tournament, in which P1 and P2 play two of the pupils."""
    cup = Cup(other, 2, team_size="2", description="A stranger's words")
    cup.field(member, *NICKS)
    return cup


def read(client, address):
    response = client.get(address)
    return response.getvalue().decode() if response.status_code == 200 else None


def sent_to(cup, user):
    reader = Reader(user and user.pk, "en", cup.now.tzinfo)
    content = contents_for(cup.id, [reader]).get(reader)
    return content and "".join(content.parts.values())


def openers(cup):
    """By the rule for lists, which must agree with those for sockets."""
    everyone = User.objects.all()
    found = {
        each for each in everyone if Tournament.objects.accessible_to(each).contains(cup.stored)
    }
    assert found == set(cup.stored.audience()) == {each for each in everyone if sent_to(cup, each)}
    return {each.nick for each in found}


def test_a_classs_event_opens_by_no_route_for_anyone_else(
    classroom, member, other, staff, client_of
):
    make_class(other, "Lis4")
    cup = Cup(member, 0, club=classroom.pk)
    cup.post("lineup/", action="all")
    cup.start()
    assert openers(cup) == {member.nick, staff.nick, *NICKS, "Kret3"}
    addresses = [cup.url + page for page in (*PAGES, "card.png", "challenge/?key=x", "lineup/")]
    for client in (Client(), client_of(other)):
        assert not any(read(client, each) for each in (*addresses, f"/api{cup.url[:-1]}"))
        assert cup.id not in read(client, "/tournaments/") + read(client, "/tournaments.ics")
    assert sent_to(cup, None) is None
    assert "Sowa2" in sent_to(cup, player("Kret3"))
    assert audience_of(cup.stored.room).classroom == classroom.pk
    assert may_read(cup.stored.room, player("Kret3").pk)


def test_every_teacher_organises_and_one_who_leaves_loses_the_events(classroom, member, other):
    cup = PaperCup(member, club=classroom.pk)
    cup.post("join/")
    classroom.memberships.create(user=other, role="leader")
    cup.field(other, *NICKS)
    assert cup.manage("organiser", nick=player("Stranger").nick).status_code == 409
    cup.start().play_out()
    leave(classroom, member)
    assert member.nick not in openers(cup)
    assert cup.post("results/", pairing=1, result="1-0").status_code == 404
    assert not Tournament.objects.visible_to(member).exists()
    pairing = cup.stored.pairings.exclude(red=None).first()
    assert cup.set_result(pairing, "1/2-1/2", by=other).status_code == 302


def test_a_pupil_neither_joins_nor_leaves_nor_organises(classroom, member, other):
    own, pupil = Cup(member, 0, club=classroom.pk), player("Borsuk1")
    assert own.post("join/", pupil).status_code == 403
    own.field(member, "Borsuk1")
    assert own.post("withdraw/", pupil).status_code == 403
    assert Cup(other, 0).manage("organiser", nick="Borsuk1").status_code == 400
    own.post("lineup/", action="withdraw", entries=own.entry("Borsuk1").pk)
    assert not pupil.entries.exists()


def test_a_teacher_enters_only_their_own_pupils_where_they_would_be_admitted(
    classroom, member, other
):
    make_class(other, "Lis4")
    for_club = Cup(other, 0, club=make_club(other).pk, club_only="on")
    assert for_club.field(member, *NICKS).status_code == 403
    cup = Cup(other, 0, entry_code="kot", needs_approval="on")
    assert cup.field(member, *NICKS).status_code == 403
    cup.field(member, "Borsuk1", "Lis4", member.nick, code="kot")
    assert [(str(each), each.status) for each in cup.stored.entries.all()] == [
        ("Pupil 1", "requested")
    ]
    assert [*map(str, other.notifications.current())] == ["Puchar: Pupil 1 asks to join."]
    cup.manage("approve", entry=cup.entry("Borsuk1").pk)
    assert other.notifications.current() == []


def test_outsiders_see_a_label_and_never_a_nick_a_class_or_a_game(
    open_cup, classroom, other, client_of
):
    def check():
        games = Game.objects.filter(has_pupil=True).values_list("pk", flat=True)
        secrets = *NICKS, classroom.name, classroom.pk, *games
        for user in (other, player("Stranger")):
            pages = (*PAGES, "manage/", "pairings/")
            addresses = *(cup.url + page for page in pages), f"/api{cup.url[:-1]}"
            seen = [read(client_of(user), each) or "" for each in addresses] + [sent_to(cup, user)]
            assert not [(text[:99], each) for text in seen for each in secrets if each in text]

    cup = open_cup.start()
    check()
    for pairing in cup.undecided():
        cup.table(pairing).play("aa bb").won_by(Colour.BLUE)
    cup.manage("correct", pairing=pairing.pk, result="1/2-1/2")
    cup.manage("remove", entry=cup.entry("Sowa2").pk)
    check()
    assert "Removed: Pupil 2." in cup.page_for("Stranger")
    assert [each["name"] for each in cup.told()["teams"]] == ["Class 1"]
    told = [str(each) for nick in ("P1", "P2") for each in player(nick).notifications.all()]
    assert any("Pupil" in each for each in told)
    assert not any(nick in each for each in told for nick in NICKS)
    assert not any("Borsuk1" in read(client_of(player("P2")), cup.url + each) for each in PAGES)


def test_the_teacher_and_the_pupil_know_whose_label_it_is(open_cup, classroom, member, client_of):
    assert "Sowa2</b> = Pupil 2" in read(client_of(member), f"{open_cup.url}lineup/")
    page = open_cup.page_for("Sowa2")
    assert "Here you are called Pupil 2." in page
    assert "A stranger" not in page
    assert 'id="chat"' not in page
    assert "Kret3" not in openers(open_cup)
    assert (
        events_shown(classroom, member) == events_shown(classroom, player("Sowa2")) == {open_cup.id}
    )
    assert events_shown(classroom, player("Kret3")) == set()


def test_real_names_are_on_a_teachers_own_pages_and_nowhere_else(
    classroom, member, other, staff, client_of
):
    Pupil.objects.create(user=player("Sowa2"), real_name="Zofia Lis")
    cup = PaperCup(member, team_size="1")
    cup.manage("organiser", nick=other.nick)
    cup.field(member, *NICKS)
    cup.start()
    own = {"lineup/", "entrants/", "results/", "pairings/"}
    own |= {f"{page}?names" for page in PAGES if "print" in page}
    pages = {*own, *PAGES, "manage/", "?names", "projector/?names", "standings.csv?names"}
    for user in (member, other, staff, player("Borsuk1")):
        client = client_of(user)
        naming = {each for each in pages if "Zofia" in (read(client, cup.url + each) or "")}
        assert naming == (own if user == member else set())
        assert "Zofia" not in sent_to(cup, user)


def test_a_pair_with_an_outsider_has_no_chat_and_names_no_pupil(classroom, member, other):
    cup = Cup(other, 1, pace="appointment")
    cup.field(member, "Borsuk1")
    pairing = cup.start().propose("Borsuk1", hours=8)
    assert not any(may_read(pairing.room, entry.user_id) for entry in pairing.entries)
    for address in (cup.url, pairing.get_absolute_url(), "/notifications/"):
        assert "Borsuk1" not in cup.page_for("P1", address)
    assert "Pupil 1" in cup.page_for("P1", pairing.get_absolute_url())


def test_two_classes_meet_by_a_link_and_nobody_else_sees_it(classroom, member, other, client_of):
    second, _ = make_class(other, "Lis4", name="Klasa 5a")
    match = TeamMatch(member, classroom)
    link = f"{match.url}challenge/?key={challenges.key_of(match.stored)}"
    match.field(member, "Borsuk1")
    assert link in match.page_for(member.nick)
    assert link not in match.page_for("Borsuk1")
    assert read(client_of(other), match.url) is None
    assert "Borsuk1" not in read(client_of(other), link)
    match.accept(other, second).field(other, "Lis4")
    assert read(client_of(player("Stranger")), link) is None
    assert match.start().tables() == ["Borsuk1 – Lis4"]
    assert openers(match) == {member.nick, other.nick, *NICKS, "Kret3", "Lis4"}
    assert not may_read(match.stored.room, player("Lis4").pk)
    closing.delete(classroom.pk, member)
    assert openers(match) == {other.nick, "Lis4"}
    assert "Borsuk1" not in match.page_for("Lis4")
    closing.delete(second.pk, other)
    assert not Tournament.objects.exists()


@pytest.mark.parametrize("class_challenges", [True, False])
def test_a_match_with_a_club_is_closed_and_stays_so_without_the_club(
    classroom, member, other, class_challenges
):
    club = make_club(other, player("P1"), player("P2"))
    sides = [(member, classroom), (other, club)][:: 1 if class_challenges else -1]
    match = TeamMatch(*sides[0])
    match.field(member, "Borsuk1")
    match.accept(*sides[1]).field(member, "Borsuk1")
    match.join("P1")
    assert "Borsuk1" not in match.start().page_for("P2")
    closing.delete(club.pk, other)
    player("Stranger")
    assert openers(match) == {member.nick, other.nick, *NICKS, "Kret3", "P1"}


def test_deleting_a_class_deletes_its_events_and_keeps_strangers_results(
    open_cup, classroom, member
):
    own = Cup(member, 0, club=classroom.pk)
    own.post("lineup/", action="all")
    own.start()
    open_cup.start()
    closing.delete(classroom.pk, member)
    assert [each.pk for each in Tournament.objects.all()] == [open_cup.id]
    assert {row["nick"] for row in open_cup.told()["standings"]} == {
        "P1",
        "P2",
        "Pupil 1",
        "Pupil 2",
    }
