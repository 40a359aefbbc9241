"""A chapter that follows a running game, and how that game's players are kept from it."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from accounts import data_registry
from kropki.tree_json import tree_json
from studies import chapters, following, log, nodes, services
from studies.access import Access
from studies.overview import Overview
from tests.support.api import ApiClient
from tests.support.chat import post_line, texts_for
from tests.support.diagrams import BLUE, OLD_STANDARD, RED
from tests.support.matches import Match, refused
from tests.support.studies import Board, content_of, line, step


@pytest.fixture
def game(match):
    return match(OLD_STANDARD, is_private=True).play("aa bb")


@pytest.fixture
def board(game, other):
    return Board(services.create_for_game(other, game.game).chapters.get())


def caught_up(board):
    following.catch_up(board.study_id)
    return board.moves


def played(board):
    return [row.step["dot"] for row in nodes.played(board.chapter)]


def download(client):
    archive = ZipFile(BytesIO(client.get("/accounts/data.zip").getvalue()))
    return b"".join(
        archive.read(name) for name in archive.namelist() if "studies/" in name
    ).decode()


def test_whoever_looks_gets_the_latest_moves(board, game, client, client_of, other):
    game.play("cc")
    assert len(client.get(board.url).context["chapter_data"]["played"]) == 3
    game.play("dd")
    assert ";W[dd]" in download(client_of(other))
    assert not following.lags(board.study_id)


def test_a_foreseen_move_becomes_the_played_one_with_its_notes(board, game):
    board.do("add", node="2", steps=[step("Bii"), step("Bcc"), step("Whh", parent=1)])
    board.do("comment", node="Bcc", text="Likely", was="")
    game.play("cc dd")
    assert caught_up(board) == ";B[aa];W[bb](;B[cc]C[Likely](;W[dd])(;W[hh]))(;B[ii])"
    assert played(board) == ["aa", "bb", "cc", "dd"]


def test_a_move_that_is_taken_back_stays_as_a_variation(board, game):
    game.send(BLUE, "accept", offer=game.send(RED, "offer", kind="takeback").seq)
    assert (caught_up(board), played(board)) == (";B[aa];W[bb]", ["aa"])
    game.play("ee")
    assert (caught_up(board), played(board)) == (";B[aa](;W[ee])(;W[bb])", ["aa", "ee"])


def test_played_moves_cannot_be_changed_until_the_end_which_brings_the_result(board, game):
    board.do("add", node="1", steps=line("Wii"))
    assert {
        board.send("remove", node="2"),
        board.send("correct", node="2", was="Wbb", step=step("Wcc")),
        board.send("reorder", places=[{"node": "Wii", "index": 0}]),
    } == {"played-move"}
    game.play("cc").won_by(BLUE)
    caught_up(board)
    assert (board.chapter.game, nodes.tree_of(board.chapter).facts["RE"]) == (None, "B+R")
    assert Overview(board.study).for_user(None)["chapters"][0]["result"] == "Blue wins"
    assert board.send("remove", node="2") == "applied"


def test_a_player_gets_nothing_of_it_by_any_route_until_the_end(
    board, game, member, other, client_of
):
    own = Board.new(member, title="Mine")
    own.admit(other)
    followed = Board(chapters.add_game(own.study, other, game.game, None))
    followed.do("add", by=other, node="2", steps=[step("Bcc", key="SECRET", comment="SECRET")])
    followed.do("hand-over", by=other, nick=other.nick)
    followed.do("show", by=other, node="SECRET")
    chapters.describe(followed.chapter, other, "SECRET", "", "", 1)
    post_line(other.pk, room := log.room_of(own.study_id), "SECRET")
    player, program = client_of(member), ApiClient(member)

    def routes_that_tell():
        pages = [own.url, f"{own.url}?chapter={followed.id}", f"{own.url}chapters/{followed.id}/"]
        pages += [f"{own.url[:-1]}.sgf", followed.file("sgf")]
        api = f"/api/studies/{own.id}"
        copy = services.copy(own.study, member)
        answers = [
            *(player.get(each).getvalue() for each in pages),
            *(program.get(each).text for each in (api, f"{api}/chapters/{followed.id}")),
            [Board(each).moves for each in copy.chapters.all()],
            download(player),
            texts_for(member.pk, room),
        ]
        return ["SECRET" in str(each) for each in answers]

    assert not any(routes_that_tell())
    assert followed.send("remove", node="SECRET") == "own-game"
    assert player.post(f"{own.url}chapters/{followed.id}/delete/").status_code == 403
    with refused("not-found"):
        post_line(member.pk, room, "What now?")
    game.won_by(BLUE)
    assert all(routes_that_tell())


def test_a_player_cannot_follow_their_game_or_open_a_study_of_nothing_else(
    board, game, member, client_of
):
    with refused("own-game"):
        chapters.add_game(Board.new(member).study, member, game.game, None)
    player = client_of(member)
    answers = player.get(board.url), player.get(f"{board.url[:-1]}.sgf")
    assert {each.status_code for each in (*answers, player.post(f"{board.url}copy/"))} == {403}


def test_a_copy_follows_too_and_is_closed_to_the_players(board, game, member, staff):
    copy = Board(services.copy(board.study, staff).chapters.get())
    game.play("cc")
    assert caught_up(copy) == ";B[aa];W[bb];B[cc]"
    assert Access(copy.study).chapters_for(member.pk) == []


def test_a_guest_who_plays_and_logs_in_closes_it_to_that_account_s_open_pages(board, guest, staff):
    revision = board.study.revision
    data_registry.merge(guest, staff)
    assert Access(board.study).chapters_for(staff.pk) == []
    assert board.study.revision > revision


def test_nothing_names_the_private_game(board, game, client):
    game.play("cc")
    for _ in ("running", "ended"):
        api = f"/api/studies/{board.study_id}"
        addresses = [board.url, f"{board.url}embed/", board.file("sgf"), board.file("svg")]
        answers = [client.get(each) for each in (*addresses, api, f"{api}/chapters/{board.id}")]
        assert {each.status_code for each in answers} == {200}
        told = [(each.headers, each.text) for each in answers], log.load(board.study_id, 0, 9)
        assert game.id not in str(told)
        if not game.game.ended_at:
            game.won_by(BLUE)


def test_the_computer_gives_no_advice_on_it(client_of, member, guest, other):
    game = Match(member, guest).play("dd de ee ed fe fd ef ff")
    board = Board.new(other)
    tree = tree_json(nodes.tree_of(chapters.add_game(board.study, other, game.game, None)))
    body = {"tree": tree, "game": game.id}
    answer = client_of(other).post("/studies/suggest/", body, "application/json")
    assert "game in progress" in answer.json()["message"]


def test_a_game_against_the_computer_closes_it_to_no_visitor(member, other):
    game, board = Match(member, None).play("aa"), Board.new(other)
    chapters.add(board.study, other, "", content_of(), None)
    chapters.add_game(board.study, other, game.game, None)
    access = Access(board.study)
    assert [len(access.chapters_for(each)) for each in (None, member.pk)] == [3, 2]
    assert texts_for(None, log.room_of(board.study_id)) == []
