import pytest

from games.models import Game
from kropki.clock import TimeControl
from studies.reviews import mistakes_among
from tests.support.diagrams import BLUE
from tests.support.matches import Match


def test_one_click_starts_a_game_for_a_visitor(client):
    link = client.post("/computer/", {"level": "4", "colour": "red", "handicap": "3"}).url
    game = Game.objects.get()
    assert (link, game.computer, game.handicap, game.is_rated) == (
        game.get_absolute_url(),
        "blue",
        3,
        False,
    )
    assert (str(game.sides.blue), game.sides.red.user.is_guest) == ("Computer, level 4", True)


@pytest.mark.parametrize("variant", ["no-territory", "old-standard"])
def test_the_computer_plays_only_territory(client_of, member, variant):
    response = client_of(member).post("/computer/", {"variant": variant})
    assert (response.status_code, Game.objects.count()) == (403, 0)


def test_one_person_has_three_games_against_it_at_most(client_of, member):
    statuses = [client_of(member).post("/computer/").status_code for _ in range(4)]
    assert statuses == [302, 302, 302, 409]


def test_only_the_person_has_a_clock(member):
    game = Match(member, None, control=TimeControl(60_000), level=1).play("aa")
    game.now += 3_600_000
    assert game.sweep() == ""
    game.play("bb").now += 62_000
    assert game.sweep() == "W+T"


def test_a_rematch_begins_at_once_with_the_colours_swapped(client_of, member):
    client_of(member).post(f"{Match(member, None, level=3).won_by(BLUE).url}rematch/")
    assert [seat.level for seat in Game.objects.running().get().sides] == [3, None]


def test_a_review_marks_no_loss_that_chance_explains():
    losses = [(80, 16.2, 1.0, "fj"), (1, 9.0, 4.0, "mm"), (35, 8.0, 2.0, "ql"), (7, 0, 0, "aa")]
    assert mistakes_among(losses) == [
        {"move": 35, "loss": 8, "better": "ql"},
        {"move": 80, "loss": 16, "better": "fj"},
    ]
