"""What a study's socket tells, and to whom."""

import json

import pytest
from websockets import ConnectionClosed

from tests.support import backstage, users
from tests.support.api import Program
from tests.support.clients import Person, play
from tests.support.studies import leave_class, new_class_study, new_study, record_of, send, step
from tests.support.waiting import TIMEOUT_SECONDS, at_once


@pytest.fixture
def owner(server):
    return users.new_member(server)


@pytest.fixture
def enter():
    """Opens a study's socket, and waits until the room has let it in."""
    sockets = []

    def open_socket(person, link, after=0):
        sockets.append(socket := person.connect(f"/ws{link}?after={after}"))
        socket.overview = socket.next("study")
        return socket

    yield open_socket
    for socket in sockets:
        socket.close()


def comment(person, link, text, was="", **fields):
    return send(person, link, "comment", node="0", text=text, was=was, **fields)["seq"]


def until_closed(socket):
    """Returns what it is yet to receive, and the code with which it then closes."""
    heard = []
    with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
        while True:
            heard.append(json.loads(socket.raw.recv(TIMEOUT_SECONDS)))
    return heard, closed.value.rcvd.code


def set_visibility(owner, link, visibility):
    assert owner.post(f"{link}settings/", title="Lesson", visibility=visibility).is_redirect


def test_edits_made_at_once_reach_everyone_in_one_order_and_a_latecomer_catches_up(
    server, owner, enter
):
    editor = users.new_guest(server)
    link = new_study(owner, editors=[editor.nick])
    watcher = enter(Person(server), link)
    moves = dict(zip(("Baa", "Bbb", "Bcc", "Bdd"), (owner, editor) * 2, strict=True))
    at_once(
        *(lambda it=it: send(moves[it], link, "add", node="0", steps=[step(it)]) for it in moves)
    )
    edits = [watcher.next("edit") for _ in moves]
    assert [edit["seq"] for edit in edits] == [1, 2, 3, 4]
    dots = [edit["patch"]["nodes"][0]["step"]["dot"] for edit in edits]
    assert "".join(f"(;B[{dot}])" for dot in dots) in record_of(owner, link)
    late = enter(editor, link, after=2)
    assert [late.next("edit"), late.next("edit")] == edits[2:]


def test_a_page_that_cannot_catch_up_is_told_so_and_gets_no_edit(server, owner):
    link = new_study(owner)
    set_visibility(owner, link, "private")
    comment(owner, link, "Secret")
    comment(owner, link, "", was="Secret")
    set_visibility(owner, link, "link")
    for after in (0, 3):
        heard, _ = until_closed(Person(server).connect(f"/ws{link}?after={after}"))
        assert {"outdated", "edit"} & {message["type"] for message in heard} == {"outdated"}


def test_presenting_and_chat_reach_the_room(server, owner, enter):
    pupil, link = users.new_guest(server), new_study(owner, ";B[aa]")
    teacher, learner = enter(owner, link), enter(pupil, link)
    assert (teacher.overview["is_presenter"], learner.overview["is_editor"]) == (True, False)
    teacher.next("presence", nicks=sorted([owner.nick, pupil.nick]), has_presenter=True)
    assert learner.ask("chat", text="May I?")["type"] == "ack"
    assert [line["text"] for line in teacher.next("chat")["lines"]] == ["May I?"]
    send(owner, link, "hand-over", nick=pupil.nick)
    assert learner.next("study")["is_presenter"]
    send(pupil, link, "show", node="1")
    assert teacher.next("edit", seq=2)["shown"] == "1"


@pytest.mark.parametrize("how", ["removed", "made private", "deleted", "banned", "logged out"])
def test_whoever_loses_access_hears_nothing_more(server, owner, enter, how):
    reader = users.new_member(server)
    link = new_study(owner, editors=[] if how == "made private" else [reader.nick])
    if how != "made private":
        set_visibility(owner, link, "private")
    socket = enter(reader, link)
    {
        "removed": lambda: owner.post(f"{link}members/remove/", nick=reader.nick),
        "made private": lambda: set_visibility(owner, link, "private"),
        "deleted": lambda: owner.post(f"{link}delete/"),
        "banned": lambda: server.backstage(backstage.ban, reader.nick),
        "logged out": lambda: reader.post("/accounts/logout/"),
    }[how]()
    if how in ("removed", "made private"):
        comment(owner, link, "Secret")
    heard, code = until_closed(socket)
    assert (code, "Secret" in str(heard)) == (
        4401 if how in ("banned", "logged out") else 4404,
        False,
    )
    assert until_closed(reader.connect(f"/ws{link}"))[1] == 4404


def test_a_class_s_socket_is_its_own_and_closes_for_a_pupil_who_leaves(server, owner, enter):
    pupil, stranger = users.new_member(server), users.new_member(server)
    link = server.backstage(new_class_study, owner.nick, pupil.nick)
    for person, address in ((stranger, link), (pupil, new_study(stranger))):
        assert until_closed(person.connect(f"/ws{address}"))[1] == 4404
    teacher, socket = enter(owner, link), enter(pupil, link)
    teacher.ask("chat", text="Look here")
    assert [line["text"] for line in socket.next("chat")["lines"]] == ["Look here"]
    assert socket.ask("chat", text="Psst")["type"] == "refused"
    server.backstage(leave_class, pupil.nick)
    comment(owner, link, "Secret")
    assert "Secret" not in str(until_closed(socket)[0])


def test_a_program_is_not_let_in(owner):
    assert until_closed(Program.of(owner).connect(f"/ws{new_study(owner)}"))[1] == 4404


def test_a_followed_game_reaches_watchers_and_its_player_only_once_it_ends(
    owner, people, table, enter
):
    game_id, blue, red = table()
    link = new_study(owner)
    teacher, player = enter(owner, link), enter(people.blue, link)
    added = owner.post(f"{link}chapters/new/", game=game_id)
    chapter = added.headers["location"].rpartition("=")[2]
    assert not player.next("study")["has_chat"]
    play(blue, red, ["aa"])
    [node] = teacher.next("edit", chapter=chapter)["patch"]["nodes"]
    assert (node["step"]["dot"], node["is_played"]) == ("aa", True)
    teacher.ask("chat", text="Secret")
    teacher.next("chat")
    seq = comment(owner, link, "Secret", chapter=chapter)
    assert player.next("edit", seq=seq) == {"type": "edit", "seq": seq, "id": None}
    assert enter(people.blue, link).next("edit", seq=seq).keys() == {"type", "seq", "id"}
    assert player.ask("chat", text="Help")["reason"] == "not-found"
    assert "Secret" not in str(player._unread)

    red.do("resign")
    assert [each["is_closed"] for each in player.next("study", has_chat=True)["chapters"]] == [
        False,
        False,
    ]
    assert [line["text"] for line in player.next("chat")["lines"]] == ["Secret"]
    assert game_id not in str(teacher._unread)
