"""The studies of a club and of a class."""

from datetime import timedelta

import pytest
from django.template import RequestContext, Template
from django.utils import timezone

from accounts.models import User
from accounts.models.club import membership_changed
from chat.access import audience_of
from chat.models import Chat
from players.services import deletion
from studies import club_studies, log, services
from studies.access import Access
from studies.models import Study
from tests.support.chat import post_line, texts_for
from tests.support.clubs import make_class, make_club
from tests.support.matches import refused
from tests.support.studies import Board, step


@pytest.fixture
def third():
    return User.objects.create(nick="Celina")


def add_to(club, client, **fields):
    return client.post(f"/clubs/{club.pk}/studies/new/", fields)


def set_role(club, user, role):
    club.memberships.update_or_create(user=user, defaults={"role": role})
    membership_changed.send(type(club), club=club, user=user)


def rights(board, user, client_of):
    """Whether they may open it, and edit it."""
    can_open = client_of(user).get(board.url).status_code == 200
    return can_open, board.send("add", by=user, node="0", steps=[step("Bii")]) == "applied"


def test_a_club_s_members_open_its_study_and_its_leaders_edit_it(member, other, third, client_of):
    club, board = make_club(member, other), Board.new(member, visibility="private")
    assert rights(board, other, client_of) == (False, False)
    assert add_to(club, client_of(member), study=board.study_id).url == board.url
    assert rights(board, other, client_of) == (True, False)
    assert rights(board, third, client_of) == (False, False)
    set_role(club, other, "leader")
    services.present(board.study, other)
    assert rights(board, other, client_of) == (True, True)
    assert client_of(other).post(f"{board.url}delete/").status_code == 404
    set_role(club, other, "member")
    assert rights(board, other, client_of) == (True, False)
    with refused("not-an-editor"):
        services.present(board.study, other)


@pytest.mark.parametrize("how", ["removed", "owner left", "taken out", "closed", "deleted"])
def test_a_leader_loses_a_club_s_study_and_its_owner_keeps_it(member, other, client_of, how):
    club = make_club(member)
    set_role(club, other, "leader")
    add_to(club, client_of(member), title="Ladders")
    board = Board(Study.objects.get().chapters.get())
    services.present(board.study, other)
    post_line(member.pk, room := log.room_of(board.study_id), "hej")
    assert texts_for(other.pk, room) == ["hej"]
    revision, club.closed_at = board.study.revision, timezone.now()
    {
        "removed": lambda: set_role(club, other, "removed"),
        "owner left": lambda: set_role(club, member, "removed"),
        "taken out": lambda: client_of(other).post(f"{board.url}take-out/"),
        "closed": club.save,
        "deleted": club.delete,
    }[how]()
    assert (rights(board, other, client_of), texts_for(other.pk, room)) == ((False, False), None)
    assert rights(board, member, client_of) == (True, True)
    # By this its open sockets are checked again.
    assert board.study.revision > revision


def test_only_a_leader_adds_and_takes_out_and_only_their_own(member, other, client_of, monkeypatch):
    club, theirs, own = make_club(member, other), Board.new(other), Board.new(member)
    assert add_to(club, client_of(other), study=theirs.study_id).status_code == 403
    assert add_to(club, client_of(member), study=theirs.study_id).status_code == 400
    add_to(club, client_of(member), study=own.study_id)
    assert client_of(other).post(f"{own.url}take-out/").status_code == 403
    monkeypatch.setattr(club_studies, "MAX_CLUB_STUDIES", 1)
    full = add_to(club, client_of(member), title="Kept title")
    assert (full.status_code, "Kept title" in full.text) == (400, True)
    assert list(Study.objects.of_club(club)) == [own.study]


def test_an_outsider_sees_only_the_listed_studies_of_a_club(member, other, third, rf):
    club, titles = make_club(member, other), ("private", "link", "listed")
    for visibility in titles:
        club_studies.put_in(
            Board.new(member, "", visibility, f"<{visibility}>").study, member, club
        )

    def seen_by(user):
        request = rf.get("/")
        request.user, request.session = user, {}
        template = Template("{% load club_studies %}{% club_studies club %}")
        page = template.render(RequestContext(request, {"club": club}))
        return [each for each in titles if f"&lt;{each}" in page], "Take out" in page

    assert seen_by(member) == ([*titles], True)
    assert seen_by(other) == ([*titles], False)
    assert seen_by(third) == (["listed"], False)


def test_a_class_s_study_is_every_teacher_s_and_outlives_its_maker(member, other, client_of):
    club, pupil = make_class(member, "Lis42")
    set_role(club, other, "leader")
    board = Board(services.copy(Board.new(member).study, member, club).chapters.get())
    set_role(club, member, "removed")
    assert rights(board, member, client_of) == (False, False)
    deletion.delete_account(member)
    Study.objects.update(saved_at=timezone.now() - timedelta(days=400))
    services.delete_unclaimed_studies()
    assert rights(board, other, client_of) == (True, True)
    assert rights(board, pupil, client_of) == (True, False)
    services.present(board.study, other)
    assert Access(board.study).presenter_id == other.pk
    teacher = client_of(other)
    teacher.post(f"{board.url}settings/", {"title": "Ours", "visibility": "listed"})
    assert (board.study.title, board.study.visibility) == ("Ours", "private")
    for action in ("members/", "take-out/"):
        assert teacher.post(board.url + action).status_code == 404
    assert client_of(pupil).post(f"{board.url}delete/").status_code == 404
    assert teacher.post(f"{board.url}delete/").url == club.get_absolute_url()
    assert not Study.objects.exists()


def test_a_class_gets_a_copy_with_a_chat_of_its_own_and_both_go_with_it(member, other, client_of):
    [club], original = make_class(member), Board.new(member, ";B[aa]")
    original.admit(other)
    post_line(other.pk, log.room_of(original.study_id), "A stranger's")
    add_to(club, client_of(member), study=original.study_id)
    board = Board(club.studies.get().chapters.get())
    room = log.room_of(board.study_id)
    assert (board.moves, texts_for(member.pk, room)) == (";B[aa]", [])
    assert rights(board, other, client_of) == (False, False)
    assert audience_of(room).classroom == club.pk
    post_line(member.pk, room, "Ours")
    club.delete()
    assert (Study.objects.get(), Chat.objects.count()) == (original.study, 1)


@pytest.mark.parametrize("to_class", [False, True])
def test_a_copy_that_leaves_the_class_has_no_pupil_s_nick(member, client_of, to_class):
    (club, _), [another] = make_class(member, "Lis42"), make_class(member)
    notes = ";B[aa]C[Well done, lis42! Lis421 stays.]LB[bb:Lis42]TR[cc]"
    own = Board.new(member, notes, title="For Lis42", root="SZ[9]PB[Lis42]")
    services.describe(own.study, "", "By Lis42")
    own.chapter.study.chapters.update(title="Lis42 – Żaneta")
    source = services.copy(own.study, member, club)
    assert source.title == "For Lis42"
    made = services.copy(source, member, another if to_class else None)
    board = Board(made.chapters.get())
    assert "lis42" not in client_of(member).get(board.url).text.lower().replace("lis421", "")
    assert (made.title, made.visibility) == ("For Pupil", "private")
    assert all(each in board.moves for each in ("done, Pupil! Lis421", "LB[bb:Pupil]", "TR[cc]"))
