"""The one study in which a finished game is gone over."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.live.table_presence import Attendance
from players.services import deletion, moderation
from studies import services
from studies.models import Study
from tests.support.diagrams import BLUE
from tests.support.matches import Match
from tests.support.studies import Board, step


@pytest.fixture
def game(member, other):
    return Match(member, other, is_private=True).play("aa bb").won_by(BLUE)


def go_over(game, user):
    return Board(services.go_over(game.game, user, "address").chapters.get())


def test_everyone_gets_one_study_which_only_the_players_edit(
    game, client, client_of, member, other, guest
):
    clients = client, *map(client_of, (guest, member, member))
    [address] = {each.post(f"{game.url}together/").url for each in clients}
    board = Board(Study.objects.get().chapters.get())
    assert (address, board.moves, board.study.presenter) == (board.url, ";B[aa];W[bb]", member)
    outcomes = [
        board.send("add", by=each, node="2", steps=[step("Bcc")]) for each in (member, other, guest)
    ]
    assert outcomes == ["applied", "applied", "not-an-editor"]
    assert game.id not in client.get(address).text
    for action in ("settings/", "delete/"):
        assert client_of(member).post(address + action).status_code == 404


def test_the_opponent_and_the_table_are_told_while_a_player_is_there(
    game, client_of, member, other, guest
):
    def told():
        [presence] = Attendance({game.id: []}).seen_by(game.id, [None]).values()
        return presence["is_gone_over"], "Join in" in client_of(other).get("/inbox/").text

    go_over(game, guest)
    assert told() == (False, False)
    board = go_over(game, member)
    assert told() == (True, True)
    client_of(member).post(f"{board.url}leave/")
    assert told() == (False, False)


def test_it_follows_a_player_s_new_nick_and_loses_a_deleted_one(game, client, member, other, staff):
    board = go_over(game, member)
    board.do("comment", by=member, node="1", text="Kept", was="")
    moderation.rename(staff, member, "Ola")
    deletion.delete_account(other)
    assert board.study.title == board.chapter.title == "Ola – (deleted account)"
    record = client.get(board.file("sgf")).text
    assert ("PB[Ola]PW[(deleted account)]" in record, "Kept" in record) == (True, True)


def test_one_that_no_player_has_joined_goes_after_an_idle_month(member, other):
    games = [Match(member, other).play("aa bb").won_by(BLUE) for _ in range(3)]
    kept = [go_over(games[0], member), Board.new(member)]
    go_over(games[1], None)
    Study.objects.update(saved_at=timezone.now() - timedelta(days=31))
    kept.append(go_over(games[2], None))
    services.delete_unclaimed_studies()
    assert set(Study.objects.values_list("pk", flat=True)) == {each.id for each in kept}
