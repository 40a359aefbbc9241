import pytest

from accounts.models import User
from studies import chapters, library, services
from studies.models import Study
from tests.support.matches import refused
from tests.support.studies import Board, content_of


def found(client, words=""):
    return [each.title for each in client.get("/studies/library/", {"q": words}).context["page"][0]]


def test_it_has_only_listed_studies_of_owners_who_are_not_banned(client, member, other):
    for visibility in ("private", "link", "listed"):
        Board.new(member, visibility=visibility, title=visibility)
    Board.new(other, visibility="listed", title="of the banned")
    User.objects.filter(pk=other.pk).update(is_banned=True)
    assert found(client) == ["listed"]


def test_a_search_needs_every_word_in_any_spelling(client, client_of, member, other):
    board = Board.new(member)
    fields = {"title": "Pułapki", "description": "Для новачків", "visibility": "listed"}
    client_of(member).post(f"{board.url}settings/", fields)
    chapter = chapters.add(board.study, member, "Ladders", content_of(), None)
    Board.new(other, visibility="listed")
    for words in ("PULAP", "новачків", "ladder zaneta"):
        assert found(client, words) == ["Pułapki"]
    assert found(client, "ladder bartek") == found(client, "%") == []
    chapters.delete(chapter, member)
    assert found(client, "ladder") == []


def test_pages_hold_each_study_once_with_the_last_edited_first(client, member, monkeypatch):
    monkeypatch.setattr(library, "PAGE_SIZE", 2)
    boards = [Board.new(member, visibility="listed") for _ in range(5)]
    Study.objects.update(saved_at="2020-01-01T00:00Z")
    boards[2].do("comment", node="0", text="New", was="")
    address, ids = "/api/studies?q=lesson", []
    while address:
        page = client.get(address).json()
        address, ids = page["next"], ids + [each["id"] for each in page["studies"]]
    assert (ids[0], sorted(ids)) == (boards[2].id, sorted(each.id for each in boards))


@pytest.mark.parametrize("query", [{"after": "x"}, {"q": "\0"}, {"q": "x" * 101}])
def test_a_bad_search_is_refused(client, query):
    for address in ("/studies/library/", "/api/studies"):
        assert client.get(address, query).status_code == 400


def test_staff_bar_a_study_and_its_copies_until_they_allow_it(client, client_of, member, staff):
    board = Board.new(member, visibility="listed")
    client_of(staff).post(f"{board.url}bar/", {"is_barred": "on"})
    assert (found(client), client.get(board.url).status_code) == ([], 200)
    for study in (board.study, services.copy(board.study, member)):
        with refused("cannot-list"):
            services.describe(study, "", "", "listed")
    client_of(staff).post(f"{board.url}bar/")
    services.describe(board.study, "", "", "listed")
    assert found(client) == ["Lesson"]


def test_a_muted_member_lists_nothing(member):
    User.objects.update(is_muted=True)
    with refused("cannot-list"):
        Board.new(member, visibility="listed")
