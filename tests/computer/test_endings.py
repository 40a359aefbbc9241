import math

import pytest

from kropki import Colour, Game, Options, Start, Variant
from kropki.computer.endings import Evaluation
from kropki.computer.player import accepts_count, think
from kropki.computer.thought import LEVELS
from tests.support.diagrams import BLUE, OLD_STANDARD, RED, TERRITORY, position_from
from tests.support.records import FOLDER, needs_records, record_at

SETTLED = """
    . x x x x o o o .
    x . . . x o . o .
    x . o . x o . o .
    x . . . x o o o o
    x x x x x o o . .
    . x x o o o x x x
    . . x o . o x . .
"""
OPEN_POOL = """
    . x x x x x x x .
    x . . . . . . . x
    x . . . . . . . x
    . x x . . . . . x
    o o o . . . . . x
    o . o o x x x x x
    o o o o o o o o o
    o o o o o o o o o
"""
LOST = """
    . x x x x x x x .
    x o o o o o o . x
    x o o o o o o . x
    x . . . . . . . x
    x x x x x x x x x
    o o o o o o o o o
    . . . . . . . . .
"""


def accepts(position, colour):
    return accepts_count(position, (), colour, seconds=math.inf)


def search(position, level=8):
    return think(position, (), level=level, seconds=math.inf, seed=0, playouts=100)


@pytest.mark.parametrize("to_move", Colour)
def test_winner_and_loser_propose_and_accept_a_settled_count(to_move):
    position = position_from(TERRITORY, SETTLED, to_move)
    assert all(search(position, level).wants_count for level in LEVELS)
    assert accepts(position, BLUE)
    assert accepts(position, RED)
    assert not search(position).resigns


NO_POOLS = """
    . x x x o o o .
    . x x x o o o .
    . x x o o o o .
    . x x x x o o .
    . x x x o o o .
"""


@pytest.mark.parametrize("to_move", Colour)
def test_it_proposes_and_accepts_the_end_of_a_settled_old_standard_game(to_move):
    position = position_from(OLD_STANDARD, NO_POOLS, to_move)
    assert search(position).wants_count
    assert all(accepts(position, colour) for colour in Colour)


@pytest.mark.parametrize("variant", Variant)
@pytest.mark.parametrize("side", [5, 9, 20])
@pytest.mark.parametrize("start", [Start.EMPTY, Start.CROSS])
def test_nothing_ends_at_the_start(variant, side, start):
    position = Game(Options(variant, width=side, height=side, start=start, handicap=5)).position
    result = search(position)
    assert not any([result.wants_count, result.resigns, result.stops])
    assert not any(accepts(position, colour) for colour in Colour)


def test_it_declines_a_count_that_would_cost_it_a_pool():
    position = position_from(TERRITORY, OPEN_POOL)
    assert not accepts(position, BLUE)
    assert not search(position).wants_count


@pytest.mark.parametrize("level", LEVELS)
def test_only_the_side_with_no_hope_resigns(level):
    assert search(position_from(TERRITORY, LOST, RED), level).resigns
    assert not search(position_from(TERRITORY, LOST, BLUE), level).resigns


def test_it_does_not_resign_without_enough_playouts():
    assert not think(position_from(TERRITORY, LOST, RED), (), level=8, seconds=0, seed=0).resigns


@pytest.mark.parametrize(
    ("unsettled", "expected_lead", "is_fair"),
    [(10, 0, True), (10, 3, False), (14, 0, False)],
    ids=["as good as playing on", "worse than playing on", "with too much left to play for"],
)
def test_one_dot_behind_it_ends_only_a_quiet_game_that_promises_no_more(
    unsettled, expected_lead, is_fair
):
    evaluation = Evaluation(
        area=400,
        neutral_points=100,
        is_decided=False,
        unsettled=unsettled,
        present_lead=-1,
        expected_lead=expected_lead,
        spread=1,
    )
    assert evaluation.is_end_fair is is_fair


@needs_records
@pytest.mark.parametrize("game", [175599, 181240, 186746, 298719, 312084, 77976, 86223])
def test_it_accepts_the_count_that_people_agreed_and_declines_it_halfway(game):
    record = record_at(f"{FOLDER}/zagram-{game}.sgf")
    halfway = record.opening
    for move in record.moves[: len(record.moves) // 2]:
        halfway = halfway.after(move)
    for colour in Colour:
        assert accepts(record.final, colour)
        assert not accepts(halfway, colour)
