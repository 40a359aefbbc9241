"""A game's policy alone decides what it allows, so another pace needs no other change."""

import pytest

from games.models import Seat
from games.play import policy, timeouts
from kropki.clock import TimeControl
from tests.support.diagrams import BLUE, RED
from tests.support.matches import beat, refused

DAY = 24 * 60 * 60 * 1000


@pytest.fixture
def game_with(match, monkeypatch):
    def start(**fields):
        monkeypatch.setattr(policy, "TIMED", policy.Policy(**fields))
        return match(control=TimeControl(3 * DAY))

    return start


@pytest.mark.parametrize(("no_show_aborts", "result"), [(True, "Void"), (False, "W+F")])
def test_the_time_for_the_first_move_and_what_missing_it_means(game_with, no_show_aborts, result):
    game = game_with(first_move_ms=3 * DAY, no_show_aborts=no_show_aborts)
    game.now += 3 * DAY
    assert game.sweep() == ""
    game.now += 2000
    assert game.sweep() == result


def test_a_game_that_cannot_be_aborted_taken_back_or_claimed(game_with):
    game = game_with(allows_abort=False, allows_takeback=False, claim_after_ms=None).play("aa")
    with refused("not-in-tournament"):
        game.send(RED, "abort")
    with refused("not-in-tournament"):
        game.send(BLUE, "offer", kind="takeback")
    Seat.objects.update(away_since=game.now)
    game.now += DAY
    with refused("no-clock"):
        game.send(BLUE, "claim")


def test_the_time_to_reconnect_after_downtime(game_with):
    game = game_with(downtime_bonus_ms=7).play("aa")
    beat("before", game.now)
    beat("after", game.now + 60_000)
    timeouts.refund_downtime([game.id])
    assert game.events[-1]["time_given"] == 60_007
