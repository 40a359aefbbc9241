import pytest

from kropki import Point, Score, errors
from kropki.notation import write_points
from kropki.sgf.properties import COLOURS
from kropki.variants.count import count
from kropki.variants.hints import hints
from tests.support.diagrams import BLUE, RED, TERRITORY, game_from, play, position_from
from tests.support.records import each_record, record_at

TWO_DIAMONDS = """
    . . . . . . .
    . . x . x . .
    . x o . o x .
    . . x . x . .
    . . . . . . .
"""


def test_pointing_at_dots_closes_their_minimal_rings_through_the_new_dot():
    game = game_from(TERRITORY, TWO_DIAMONDS)
    game.play(Point(3, 2), enclose=[Point(2, 2), Point(4, 2)])
    assert game.score == Score(blue=2, red=0)


def test_a_dot_that_is_not_pointed_at_stays_alive():
    game = game_from(TERRITORY, TWO_DIAMONDS)
    game.play(Point(3, 2), enclose=[Point(2, 2)])
    assert game.live_dots(RED) == [Point(4, 2)]


def test_pointing_at_two_dots_of_one_pool_closes_it_once():
    position = position_from(TERRITORY, TWO_DIAMONDS.replace(". . x . x . .", ". . x x x . .", 1))
    move = position.judge_move(BLUE, Point(3, 3), enclose=[Point(2, 2), Point(4, 2)])
    assert len(move.realms) == 1


def test_the_pocket_of_a_horseshoe_stays_outside():
    diagram = """
        . . x x x . .
        . x . o . x .
        x . . x . . x
        x . x . x . x
        . x x x . x .
        . . . . . . .
    """
    game = game_from(TERRITORY, diagram)
    play(game, "ee.cadaeafbgcgdfeeeeddccddecebeadacbbca")
    assert game.score == Score(blue=1, red=0)
    assert Point(3, 3) in game.free_points()


def test_an_instant_win_needs_the_whole_lead():
    game = game_from(TERRITORY, TWO_DIAMONDS, instant_win=2)
    game.play(Point(3, 2), enclose=[Point(2, 2)])
    assert game.result is None
    game.play(Point(0, 0))
    game.play(Point(1, 0), enclose=[Point(4, 2)])
    assert game.result == "B+2"
    with pytest.raises(errors.GameOver):
        game.play(Point(2, 0))


def test_hints_name_what_closes_now_and_what_one_dot_would_close():
    diagram = """
        . . . . . . . .
        . . x . . x . .
        . x o x x o . .
        . . x . . x . .
        . . . . . . . .
    """
    found = hints(position_from(TERRITORY, diagram).board, BLUE)
    assert [capture.dots for capture in found.closable] == [[Point(2, 2)]]
    assert {
        dot: [capture.dots for capture in captures] for dot, captures in found.completing.items()
    } == {Point(6, 2): [[Point(5, 2)]]}


@each_record("zagram")
def test_the_count_finds_the_pools_that_zagram_drew(path, expected):
    record = record_at(path)
    *_, last = record.root.main_line()
    pools = count(record.final.board, record.final.to_move).pools
    for letter, colour in COLOURS.items():
        ours = {_dots(write_points(pool.ring)) for pool in pools if pool.owner is colour}
        if f"T{letter}" in last.properties:
            assert ours == {_dots(ring) for ring in last.value(f"T{letter}").split(".")[1:]}
    assert record.result == expected["recorded"]


def _dots(ring):
    return frozenset(ring[at : at + 2] for at in range(0, len(ring), 2))
