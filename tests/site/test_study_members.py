"""Who may edit and present a study, and what becomes of that when people come and go."""

import pytest
from django.utils import timezone

from accounts import data_registry
from accounts.models import Privacy, Relationship, User
from chat.models import Chat
from players.services import deletion
from studies import log, members, services
from studies.access import HANDOVER, Access
from studies.models import Member, Node, Study
from tests.support.chat import post_line, texts_for
from tests.support.matches import refused
from tests.support.studies import Board, step


@pytest.fixture
def board(member):
    return Board.new(member, ";B[aa]")


def may_edit(board, user):
    return board.send("add", by=user, node="1", steps=[step("Wii")]) == "applied"


def presenter_of(board):
    return Access(board.study).presenter_id


def test_the_owner_adds_demotes_and_removes_a_member(member, other, client_of):
    board, owner, reader = Board.new(member, ";B[aa]", "private"), *map(client_of, (member, other))
    room = log.room_of(board.study_id)
    post_line(member.pk, room, "hej")

    def rights():
        is_told = "added you to the study “Lesson”" in reader.get("/inbox/").text
        is_listed = board.url in reader.get("/studies/").text
        can_open = reader.get(board.url).status_code == 200
        assert is_told == is_listed == can_open == (texts_for(other.pk, room) == ["hej"])
        return can_open, may_edit(board, other)

    assert rights() == (False, False)
    owner.post(f"{board.url}members/", {"nick": "bartek", "role": "editor"})
    assert rights() == (True, True)
    owner.post(f"{board.url}members/", {"nick": "Bartek", "role": "watcher"})
    assert rights() == (True, False)
    owner.post(f"{board.url}members/remove/", {"nick": "Bartek"})
    assert rights() == (False, False)
    board.admit(other)
    reader.post(f"{board.url}leave/")
    assert rights() == (False, False)


def test_an_editor_cannot_manage_or_delete_the_study(board, other, client_of):
    board.admit(other)
    for action in ("settings/", "members/", "members/remove/", "delete/"):
        assert client_of(other).post(board.url + action).status_code == 404


@pytest.mark.parametrize("why", ["blocks", "blocked", "no invitations", "banned", "muted", "self"])
def test_some_cannot_be_added(board, member, other, why):
    if why.startswith("block"):
        one, two = (other, member) if why == "blocks" else (member, other)
        Relationship.objects.create(owner=one, other=two, kind="blocks")
    if why == "no invitations":
        Privacy.objects.create(user=other, who_may_invite="nobody")
    other.is_banned, board.owner.is_muted = why == "banned", why == "muted"
    with refused("cannot-add"):
        board.admit(member if why == "self" else other)


def test_a_full_study_takes_no_member_but_changes_a_role(board, other, guest, monkeypatch):
    monkeypatch.setattr(members, "MAX_MEMBERS", 1)
    board.admit(other)
    with refused("too-many-members"):
        board.admit(guest)
    board.admit(other, "watcher")
    assert Member.objects.get().role == "watcher"


@pytest.mark.parametrize("how", ["member", "link"])
def test_what_was_removed_is_not_kept_for_those_who_are_let_in_later(member, other, how):
    board = Board.new(member, visibility="private")
    board.do("comment", node="0", text="Secret", was="")
    board.do("comment", node="0", text="", was="Secret")
    services.describe(board.study, "Renamed", "", "private")
    assert "Secret" in str(log.load(board.study_id, 0, 2))
    if how == "member":
        board.admit(other)
    else:
        services.describe(board.study, "", "", "link")
    assert "Secret" not in str(log.load(board.study_id, 0, 2))


def test_whoever_is_handed_the_board_plays_on_it_and_does_no_more(board, member, other, guest):
    assert board.send("hand-over", by=guest, nick=guest.nick) == "not-an-editor"
    board.do("hand-over", nick=guest.nick)
    board.do("add", by=guest, node="1", steps=[step("Wbb")])
    board.do("show", by=guest, node="Wbb")
    assert board.study.shown_node == "Wbb"
    assert board.send("show", node="0") == "not-the-presenter"
    board.do("marks", by=guest, node="1", add=[{"point": "aa", "shape": "cross"}], remove=[])
    assert board.send("remove", by=guest, node="1") == "not-an-editor"
    assert board.send("comment", by=guest, node="1", text="Mine", was="") == "not-an-editor"
    assert board.send("correct", by=guest, node="1", was="Baa", step=step("Bcc")) == "not-an-editor"
    assert board.send("exercise", by=guest, node="0") == "not-an-editor"
    assert board.send("hand-over", by=guest, nick=other.nick) == "not-an-editor"
    board.do("hand-over", by=guest, nick=member.nick)
    assert (presenter_of(board), may_edit(board, guest)) == (member.pk, False)
    board.do("hand-over", nick=None)
    assert presenter_of(board) is None


def test_the_board_goes_only_to_someone_who_can_open_the_study(member, other, staff):
    board = Board.new(member, visibility="private")
    board.admit(staff)
    User.objects.filter(pk=staff.pk).update(is_banned=True)
    for nick in (other.nick, staff.nick, "nobody", "\0"):
        assert board.send("hand-over", nick=nick) == "cannot-present"


@pytest.mark.parametrize("how", ["time", "removed", "demoted", "made private"])
def test_a_handover_ends(board, other, how):
    if how in ("removed", "demoted"):
        board.admit(other)
    board.do("hand-over", nick=other.nick)
    assert may_edit(board, other)
    {
        "time": lambda: Study.objects.update(presenting_since=timezone.now() - HANDOVER),
        "removed": lambda: members.remove(board.study, other),
        "demoted": lambda: board.admit(other, "watcher"),
        "made private": lambda: services.describe(board.study, "", "", "private"),
    }[how]()
    assert (presenter_of(board) == other.pk, may_edit(board, other)) == (False, False)


def test_an_editor_s_work_outlives_their_account_and_a_study_goes_with_its_owner_s(
    board, member, other, guest
):
    board.admit(other)
    board.do("hand-over", nick=other.nick)
    board.do("add", by=other, node="1", steps=[step("Wbb")])
    post_line(guest.pk, log.room_of(board.study_id), "hej")
    revision = board.study.revision
    deletion.delete_account(other)
    assert (board.moves, presenter_of(board)) == (";B[aa];W[bb]", None)
    assert board.study.revision > revision
    deletion.delete_account(member)
    assert [model.objects.count() for model in (Study, Node, Chat)] == [0, 0, 0]


def test_a_guest_s_role_and_board_follow_them_into_an_account(board, guest, other):
    board.admit(guest)
    board.do("hand-over", nick=guest.nick)
    revision = board.study.revision
    data_registry.merge(guest, other)
    assert (Member.objects.get().user, presenter_of(board)) == (other, other.pk)
    assert board.study.revision > revision


def test_a_guest_who_logs_in_as_the_owner_is_no_member_besides(board, guest, member):
    board.admit(guest, "watcher")
    data_registry.merge(guest, member)
    assert not Member.objects.filter(user=member).exists()
