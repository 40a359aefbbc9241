"""What a pupil can do with studies, and what becomes of their games there."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.history.trees import tree_of
from kropki.tree_json import tree_json
from studies import following, services
from studies.live.review_room import has_review
from studies.models import Chapter, Review, Study
from tests.support.clubs import make_class
from tests.support.diagrams import BLUE
from tests.support.matches import Match, refused
from tests.support.studies import Board, content_of, step


@pytest.fixture
def classroom(member):
    return make_class(member, "Lis42", "Sarna7", "Kret3")[0]


@pytest.fixture
def pupils(classroom):
    return list(classroom.pupils.order_by("pk"))


@pytest.fixture
def lesson(member, classroom):
    return Board(services.create(member, "Ours", content_of(), club=classroom).chapters.get())


def against_outsider(pupil, outsider):
    """As an event would pair them."""
    membership = pupil.classroom.memberships.create(user=outsider)
    game = Match(pupil, outsider)
    membership.delete()
    return game


def statuses(client, board):
    addresses = [board.url, *map(board.file, ("sgf", "svg"))]
    return {client.get(each).status_code for each in addresses}


def test_a_pupil_opens_only_the_class_s_studies_and_their_own(pupils, lesson, other, client_of):
    pupil = client_of(pupils[0])
    strangers = Board.new(other, "", "listed", "By a stranger")
    [elsewhere] = make_class(other)
    theirs = Board(services.copy(strangers.study, other, elsewhere).chapters.get())
    own, classmates = (Board.new(each, title=f"Notes {each.pk}") for each in pupils[:2])
    boards = lesson, own, classmates, strangers, theirs
    assert [statuses(pupil, each) for each in boards] == [{200}, {200}, {404}, {404}, {404}]
    index = pupil.get("/studies/").text
    assert [each.url in index for each in boards] == [True, True, False, False, False]
    assert "/studies/library/" not in index
    assert pupil.get("/studies/library/").status_code == 403
    assert pupil.get("/studies/new/").status_code == 200
    for page in (pupil.get(each.url).text for each in (lesson, own)):
        assert not any(each in page for each in ('id="share"', f"{own.url}members/", "/copy/"))
        assert f"{lesson.url}members/" not in page


def test_a_pupil_s_notes_work_and_stay_their_own(pupils, member, client_of):
    """Even in a class whose pupils have no chat."""
    pupil = client_of(pupils[0])
    pupil.post("/studies/", {"title": "Notes"})
    notes = Board(Chapter.objects.get())
    notes.do("comment", node="0", text="Mind the ladder", was="")
    pupil.post(f"{notes.url}settings/", {"title": "Mine", "visibility": "link"})
    assert (notes.study.title, notes.study.visibility) == ("Mine", "private")
    assert "Mind the ladder" in pupil.get(notes.url).text
    assert statuses(client_of(member), notes) == {404}
    with refused("not-for-pupils"):
        services.describe(notes.study, "", "", "link")
    with refused("cannot-add"):
        notes.admit(pupils[1])
    assert notes.send("hand-over", nick=pupils[1].nick) == "cannot-present"


def test_nobody_brings_a_pupil_into_their_study_or_learns_of_the_nick(
    pupils, member, other, client_of
):
    for owner, error in ((other, "Nobody has that nick"), (member, "cannot add that player")):
        board = Board.new(owner)
        fields = {"nick": "Lis42", "role": "watcher"}
        assert error in client_of(owner).post(f"{board.url}members/", fields).text
        assert board.send("hand-over", nick="Lis42") == "cannot-present"


def test_a_pupil_who_has_the_board_plays_and_marks_but_writes_nothing(pupils, lesson, member):
    lesson.do("hand-over", by=member, nick="Lis42")

    def send(kind, **fields):
        return lesson.send(kind, by=pupils[0], node="0", **fields)

    number, words = ([{"point": "aa", "label": label}] for label in ("12", "Hi there"))
    assert send("add", steps=[step("Baa")]) == send("marks", add=number, remove=[]) == "applied"
    assert send("marks", add=words, remove=[]) == "no-writing"
    assert send("add", steps=[step("Bbb", marks=words)]) == "no-writing"
    assert send("add", steps=[step("Bbb", comment="Hi")]) == "no-writing"
    assert send("comment", text="Hi", was="") == "not-an-editor"


def test_an_outsider_gets_nothing_of_a_pupil_s_game(pupils, other, client_of):
    game, outsider = Match(*pupils[:2]).play("aa bb").won_by(BLUE), client_of(other)
    for action in ("together/", "commentate/"):
        assert outsider.post(game.url + action).status_code == 404
    for action in ("review/", "review/try/"):
        assert outsider.post(game.url + action, {}, "application/json").status_code == 404
    added = outsider.post(f"{Board.new(other).url}chapters/new/", {"game": game.id})
    assert "There is no game at that link" in added.text


def test_a_review_s_socket_is_for_those_who_can_open_the_game(pupils, member, other):
    own, strangers = (
        Match(*pair).play("aa bb").won_by(BLUE) for pair in (pupils[:2], (member, other))
    )
    for each in (own, strangers):
        Review.objects.create(game=each.game)
    askers = None, other.pk, member.pk, pupils[2].pk
    assert [has_review(own.id, each) for each in askers] == [False, False, True, True]
    assert [has_review(strangers.id, each) for each in askers] == [True, True, True, False]


def test_a_pupil_cannot_add_a_stranger_s_game_to_their_notes(pupils, member, other, client_of):
    game, notes = Match(member, other).play("aa bb").won_by(BLUE), Board.new(pupils[0])
    added = client_of(pupils[0]).post(f"{notes.url}chapters/new/", {"game": game.id})
    assert "There is no game at that link" in added.text


def test_only_the_class_s_studies_follow_a_pupil_s_game_and_name_its_players(
    pupils, classroom, member, client, client_of
):
    game, teacher, own = Match(*pupils[:2]).play("aa bb"), client_of(member), Board.new(member)
    adding = f"{own.url}chapters/new/", {"game": game.id}
    assert "only within their class" in teacher.post(*adding).text
    teacher.post(f"{game.url}commentate/")
    commentary = classroom.studies.get()
    assert commentary.title == "Lis42 – Sarna7"
    assert services.copy(commentary, member).chapters.get().game is None
    game.won_by(BLUE)
    teacher.post(*adding)
    added = Board(own.study.chapters.last())
    for address in (added.file("sgf"), added.chapter.get_absolute_url()):
        text = client.get(address).text
        assert ("bb" in text, "Lis42" in text) == (True, False)


def test_a_class_s_study_does_not_name_an_opponent_from_outside(pupils, member, other):
    game = against_outsider(pupils[0], other).play("aa bb")
    study = services.create_for_game(member, game.game)
    game.won_by(BLUE)
    following.catch_up(study.pk)
    chapter = study.chapters.get()
    assert chapter.game is None
    assert other.nick not in f"{study.title} {chapter.title} {chapter.heading}"


def test_a_study_from_the_board_of_a_pupil_s_game_is_private_and_names_nobody(
    pupils, member, client_of
):
    game, teacher = Match(*pupils[:2]).play("aa bb").won_by(BLUE), client_of(member)
    assert """value="A pupil's game\"""" in teacher.get(game.url).text
    body = {"tree": tree_json(tree_of(game.game)), "game": game.id}
    teacher.post("/studies/save/", body, "application/json")
    chapter = Chapter.objects.get()
    assert (chapter.study.visibility, "Lis42" in str(chapter.heading)) == ("private", False)
    teacher.post("/studies/save/", {"tree": body["tree"], "is_private": True}, "application/json")
    assert Study.objects.filter(visibility="private").count() == 2


def test_classmates_go_over_their_game_in_a_study_of_the_class(
    pupils, classroom, member, other, client_of
):
    (blue, red, watcher), game = pupils, Match(*pupils[:2]).play("aa bb").won_by(BLUE)
    [address] = {client_of(each).post(f"{game.url}together/").url for each in (*pupils, member)}
    board = Board(Chapter.objects.get())
    assert (address, statuses(client_of(other), board)) == (board.url, {404})
    assert not Study.objects.of_club(classroom).exists()
    board.do("add", by=blue, node="2", steps=[step("Bcc")])
    assert board.send("hand-over", by=watcher, nick=watcher.nick) == "not-an-editor"
    board.do("hand-over", by=red, nick=red.nick)
    board.do("add", by=red, node="Bcc", steps=[step("Wdd")])
    assert board.send("comment", by=red, node="1", text="Hi", was="") == "not-an-editor"
    assert client_of(red).post(f"{board.url}chapters/new/", {"title": "Hi"}).status_code == 403
    board.do("comment", by=member, node="1", text="Good", was="")
    Study.objects.update(saved_at=timezone.now() - timedelta(days=31))
    services.delete_unclaimed_studies()
    assert not Study.objects.exists()


def test_a_game_with_someone_outside_the_class_is_not_gone_over_together(pupils, other, client_of):
    game = against_outsider(pupils[0], other).play("aa bb").won_by(BLUE)
    for player in map(client_of, (pupils[0], other)):
        assert "together/" not in player.get(game.url).text
        assert player.post(f"{game.url}together/").status_code == 403
