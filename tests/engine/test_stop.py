from pathlib import Path

import pytest

from kropki import Point, Score, errors
from tests.support.diagrams import (
    BLUE,
    NO_TERRITORY,
    OLD_STANDARD,
    RED,
    TERRITORY,
    game_from,
    position_from,
)
from tests.support.records import FOLDER, needs_records, record_at

ONE_LOOSE_DOT = """
    . . . . . . .
    . . . . . x .
    . x x . . . .
    x . . x . . .
    x x x . . . o
"""


@pytest.mark.parametrize("to_move", [BLUE, RED])
def test_stop_gives_up_loose_dots_on_either_turn(to_move):
    game = game_from(NO_TERRITORY, ONE_LOOSE_DOT, to_move)
    game.stop(BLUE)
    assert game.score == Score(blue=0, red=1)
    assert game.to_move is RED


def test_the_opponent_then_places_any_number_of_dots_and_can_lose_them_in_a_pool():
    game = game_from(NO_TERRITORY, ONE_LOOSE_DOT)
    game.stop(BLUE)
    game.play(Point(0, 0))
    game.play(Point(1, 3))
    assert (game.score, game.to_move, game.result) == (Score(blue=1, red=1), RED, None)


def test_the_second_stop_ends_the_game_and_closes_nothing():
    game = game_from(NO_TERRITORY, ONE_LOOSE_DOT)
    game.stop(BLUE)
    game.stop(RED)
    assert (game.score, game.result) == (Score(blue=0, red=1), "W+1")


def test_the_stopper_can_neither_move_nor_stop_again():
    position = position_from(NO_TERRITORY, ONE_LOOSE_DOT)
    position = position.after(position.judge_stop(BLUE))
    with pytest.raises(errors.AlreadyStopped):
        position.judge_move(BLUE, Point(0, 0))
    with pytest.raises(errors.AlreadyStopped):
        position.judge_stop(BLUE)


@pytest.mark.parametrize("variant", [TERRITORY, OLD_STANDARD])
def test_other_rule_sets_have_no_stop(variant):
    with pytest.raises(errors.StopNotInRules):
        game_from(variant, ONE_LOOSE_DOT).stop(BLUE)


def test_a_dot_that_the_set_up_walled_in_is_lost_too():
    diagram = """
        . . . . .
        . . o . .
        . o x o .
        . . o . .
        . . . . .
    """
    game = game_from(NO_TERRITORY, diagram)
    game.stop(BLUE)
    assert game.score == Score(blue=0, red=1)


@needs_records
def test_stop_takes_the_dots_that_zagram_took():
    record = record_at(Path(FOLDER) / "zagram-stop.sgf")
    position = record.opening
    for move in record.moves[:307]:
        position = position.after(move)
    stop = position.judge_stop(RED)
    assert (position.board.score, position.after(stop).board.score) == ((3, 64), (12, 64))
    assert position.after(stop).board.live(RED) == record.final.board.live(RED)
