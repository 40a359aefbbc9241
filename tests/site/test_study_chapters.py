"""Adding, importing, arranging, deleting and copying chapters."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studies import chapters, log, services
from studies.models import Chapter, Study
from tests.support.diagrams import BLUE
from tests.support.studies import Board, content_of, step

TWO_GAMES = "(;GM[40]SZ[9]RU[russian]GN[Drabina];B[aa])(;GM[40]SZ[11]RU[russian]PB[Ola];B[bb])"


@pytest.fixture
def board(member):
    return Board.new(member, ";B[aa]C[First]")


@pytest.fixture
def owner(client_of, member):
    return client_of(member)


def add(board, title, nodes=""):
    return Board(chapters.add(board.study, board.owner, title, content_of(nodes), None))


def titles_in(study):
    return [each.title for each in study.chapters.all()]


def test_a_chapter_begins_from_an_empty_board_or_a_game(board, owner, match):
    game, address = match().play("aa bb").won_by(BLUE), f"{board.url}chapters/new/"
    empty = owner.post(address, {"size": "11x13", "variant": "no-territory"}, follow=True)
    assert empty.context["board_data"]["tree"]["height"] == 13
    played = owner.post(address, {"game": f"https://example.org{game.url}?move=1"}, follow=True)
    assert Board(played.context["chapter"]).moves == ";B[aa];W[bb]"
    assert "no game at that link" in owner.post(address, {"game": "/games/nothing/"}).text
    assert titles_in(board.study) == ["Chapter 1", "Chapter 2", "Żaneta – *Józek"]


def test_a_file_s_games_become_chapters_and_a_broken_one_is_named(board, owner):
    file = SimpleUploadedFile("a.sgf", f"{TWO_GAMES}(;GM[1]SZ[9])".encode())
    page = owner.post(f"{board.url}chapters/import/", {"file": file}, follow=True)
    assert ("2 of 3" in page.text, "a.sgf, game 3" in page.text) == (True, True)
    assert titles_in(board.study) == ["Chapter 1", "Drabina", "Ola – ?"]


@pytest.mark.parametrize(
    ("limit", "value", "text", "status"),
    [
        ("MAX_CHAPTERS", 2, TWO_GAMES, 409),
        ("MAX_MEGABYTES", 0.0007, TWO_GAMES, 409),
        ("MAX_CHAPTERS", 64, "no record", 400),
    ],
)
def test_a_file_that_does_not_fit_or_has_no_game_adds_nothing(
    board, owner, monkeypatch, limit, value, text, status
):
    monkeypatch.setattr(chapters, limit, value)
    answer = owner.post(f"{board.url}chapters/import/", {"text": text})
    assert (answer.status_code, Chapter.objects.count()) == (status, 1)


def test_a_study_s_file_imports_as_the_same_chapters(board, owner, member):
    add(board, "Żółw [2]", "AB[cc]PL[W];W[aa]LB[bb:x](;B[dd])(;B[ee]C[Or so])")
    file = owner.get(f"{board.url[:-1]}.sgf").getvalue()
    target = Board.new(member)
    owner.post(f"{target.url}chapters/import/", {"file": SimpleUploadedFile("a.sgf", file)})
    chapters.delete(target.chapter, member)
    assert owner.get(f"{target.url[:-1]}.sgf").getvalue() == file
    assert titles_in(target.study) == ["Chapter 1", "Żółw [2]"]


def test_a_chapter_is_renamed_and_moved(board, owner):
    add(board, "Second")
    third = add(board, "Third")
    fields = {"title": "Opening", "blue": "Ola", "red": "", "place": 1}
    owner.post(f"{board.url}chapters/{third.id}/", fields)
    assert titles_in(board.study) == ["Opening", "Chapter 1", "Second"]
    assert "GN[Opening]PB[Ola])" in owner.get(third.file("sgf")).text
    assert owner.get(board.url).context["chapter"].pk == third.id
    # Links that were made before there were chapters name none.
    assert owner.get(f"{board.url}?move=1").context["chapter"].pk == board.id


def test_a_deleted_chapter_leaves_nothing_to_read_and_the_last_one_stays(board, owner):
    second = add(board, "Second")
    second.do("comment", node="0", text="Secret", was="")
    board.do("comment", node="0", text="Kept", was="")
    owner.post(f"{board.url}chapters/{second.id}/delete/")
    assert "has been deleted" in owner.get(f"{board.url}?chapter={second.id}", follow=True).text
    assert second.send("remove", node="1") == "chapter-gone"
    assert ["patch" in edit for edit in log.load(board.study_id, 0, 2)] == [False, True]
    assert owner.post(f"{board.url}chapters/{board.id}/delete/").status_code == 409


def test_a_copy_has_every_chapter_but_no_members_and_is_its_own(board, other, staff, client_of):
    second = add(board, "Second", "(;B[aa])(;B[bb])")
    second.do("exercise", node="0")
    second.do("accept", node="2", is_right=True)
    board.admit(staff)
    client_of(other).post(f"{board.url}copy/")
    copy = other.studies.get()
    first, exercise = map(Board, copy.chapters.all())
    assert (first.rows, exercise.rows) == (board.rows, second.rows)
    assert (exercise.chapter.exercise, copy.members.count()) == ("0", 0)
    first.do("add", node="1", steps=[step("Wbb")])
    assert board.moves == ";B[aa]C[First]"
    services.delete(board.study)
    assert first.moves == ";B[aa]C[First];W[bb]"


@pytest.mark.parametrize(
    ("source", "copied"), [("private", "private"), ("link", "link"), ("listed", "link")]
)
def test_a_copy_is_never_listed_or_more_open_than_its_source(member, source, copied):
    assert services.copy(Board.new(member, visibility=source).study, member).visibility == copied


def test_a_member_has_only_so_many_studies(board, owner, monkeypatch):
    monkeypatch.setattr(services, "MAX_STUDIES", 1)
    assert [owner.post(each).status_code for each in ("/studies/", f"{board.url}copy/")] == [
        409
    ] * 2
    assert Study.objects.count() == 1
