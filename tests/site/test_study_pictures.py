"""Pictures, animations, cards and embeds spoil no exercise, and help no player."""

import pytest

from games.history import picture_pool
from studies import chapters, services
from studies.models import Study
from tests.site.test_embeds import data_in
from tests.support.studies import Board, content_of, line


@pytest.fixture
def shown(client, monkeypatch):
    """What each of them holds of a chapter, or the status of its refusal."""
    monkeypatch.setattr(picture_pool, "cached", lambda draw, subject, *_: repr(subject).encode())

    def of(board, query=""):
        pages = [f"{board.url}{end}?chapter={board.id}" for end in ("card.png", "embed/")]
        files = map(board.file, ("svg", "png", "gif"))
        card, embed, *rest = answers = [client.get(each + query) for each in (*pages, *files)]
        if statuses := {each.status_code for each in answers} - {200}:
            return statuses
        return [card.content, data_in(embed), *(each.content for each in rest)]

    return of


def assert_all_differ(one, other):
    assert [first == second for first, second in zip(one, other, strict=True)] == [False] * 5


def test_an_exercise_looks_as_if_it_had_no_answer(member, shown):
    question = "(;B[aa];W[bb]C[Find it]"
    board = Board.new(member, f"RE[B+R]{question}(;B[cc]C[Yes])(;B[dd]))(;B[cc])")
    bare = shown(Board.new(member, f"{question})"))
    assert_all_differ(shown(board), bare)
    board.do("exercise", node="2")
    assert (shown(board), shown(board, "&move=3")) == (bare, {400})
    assert shown(board, "&move=0&line=Baa,Wbb,Bcc") == bare
    board.do("exercise", node=None)
    assert_all_differ(shown(board), bare)


def test_an_exercise_whose_position_is_gone_shows_the_first(member, shown):
    board = Board.new(member, "(;B[aa])(;B[bb])")
    board.do("exercise", node="1")
    board.do("remove", node="1")
    assert shown(board) == shown(Board.new(member))


def test_counting_moves_along_an_old_study_s_line_gives_no_answer_away(member, shown):
    board = Board.new(member, ";B[aa];W[bb]")
    Study.objects.update(numbered_line="Baa,Wbb")
    board.do("exercise", node="1")
    assert (shown(board, "&move=1"), shown(board, "&move=2")) == (shown(board), {400})


def test_a_running_game_is_shown_without_its_analysis(match, other, shown):
    game = match().play("aa bb")
    board = Board(services.create_for_game(other, game.game).chapters.get())
    bare, earlier = shown(board), shown(board, "&move=1")
    board.do("add", node="2", steps=line("Bcc Wdd"))
    board.do("comment", node="2", text="Advice", was="")
    board.do("marks", node="2", add=[{"point": "cc", "shape": "cross"}], remove=[])
    assert shown(board) == shown(board, "&move=0&line=Baa,Wbb,Bcc&marks=TRcc") == bare
    assert shown(board, "&move=0&line=Baa,Wii") == earlier
    board.do("exercise", node="1")
    assert shown(board) == shown(board, "&move=1") != bare


def test_an_embed_lists_the_chapters(client, member):
    board = Board.new(member)
    second = chapters.add(board.study, member, "Second", content_of(";B[aa]"), None)
    listed = client.get(f"{board.url}embed/").context["chapters"]
    assert [(each.label, each.is_current) for each in listed] == [
        ("Chapter 1", True),
        ("Second", False),
    ]
    page = client.get(listed[1].address)
    assert (data_in(page)["end"], page.context["address"]) == (1, second.get_absolute_url())


def test_only_a_study_that_opens_to_visitors_has_a_card(client_of, member):
    pages = [Board.new(member, visibility=each).url for each in ("link", "private")]
    assert ["og:image" in client_of(member).get(each).text for each in pages] == [True, False]
