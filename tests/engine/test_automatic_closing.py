import pytest

from kropki import Point, Score
from kropki.rings import inside
from tests.support.diagrams import (
    BLUE,
    NO_TERRITORY,
    OLD_STANDARD,
    RED,
    dots_in,
    game_from,
    orientations,
    play,
    position_from,
)


@pytest.mark.parametrize("variant", [NO_TERRITORY, OLD_STANDARD])
def test_capture_comes_before_being_captured(variant):
    game = game_from(variant, to_move=RED, diagram="""
        . x o . .
        x . x o .
        . x o . .
        . . . . .
        . . . . .
    """)  # fmt: skip
    game.play(Point(1, 1))
    assert game.score == Score(blue=0, red=1)
    assert game.to_move is BLUE


def test_one_dot_closes_every_pool_beside_it_but_an_empty_one():
    diagram = """
        . . . x . . .
        . . x . x . .
        . x o . o x .
        . . x . x . .
        . . . . . . .
    """
    game = game_from(OLD_STANDARD, diagram)
    game.play(Point(3, 2))
    assert game.score == Score(blue=2, red=0)
    assert Point(3, 1) in game.free_points()


def test_the_edge_is_no_wall():
    diagram = """
        x o x . .
        . . . . .
        . . . . .
        . . . . .
        . . . . .
    """
    game = game_from(OLD_STANDARD, diagram)
    game.play(Point(1, 1))
    assert game.score == Score(0, 0)


INNER_AND_OUTER = """
    . . . . . . . . .
    . . x x x x x . .
    . x . . . . . x .
    . x . . x . . x .
    . x . x o x . x .
    . . x x * x x . .
    . . . . . . . . .
"""
HANGING_BY_ONE_DOT = """
    . . . . . . . . .
    . . x x x x x . .
    . x . . . . o x .
    . x . . x . . x .
    . x . x o x . x .
    . x . . * . . x .
    . . x x . x x . .
    . . . . . . . . .
"""


@pytest.mark.parametrize("diagram", [*orientations(INNER_AND_OUTER)])
def test_a_dot_that_completes_an_inner_and_an_outer_ring_closes_the_inner(diagram):
    position = position_from(NO_TERRITORY, diagram)
    [dot] = dots_in(diagram, "*")
    [realm] = position.judge_move(BLUE, dot).realms
    grid = position.board.grid
    assert len(realm.ring) == 4
    assert tuple(grid.points(inside(grid, realm.ring))) == dots_in(diagram, "o")


@pytest.mark.parametrize("diagram", [*orientations(HANGING_BY_ONE_DOT)])
def test_what_hangs_on_the_wall_by_one_dot_ends_up_inside(diagram):
    game = game_from(NO_TERRITORY, diagram)
    game.play(*dots_in(diagram, "*"))
    assert game.score == Score(blue=2, red=0)
    assert len(game.live_dots(BLUE)) == 18


def test_the_ring_goes_round_an_own_pool_that_hangs_by_two_dots():
    diagram = """
        . . x x x x x . .
        . x o . . . . x .
        . x . . x . . x .
        . x . x . x . x .
        . . x x x x . . .
        . . . . . . . . .
    """
    game = game_from(NO_TERRITORY, diagram)
    game.play(Point(6, 4))
    assert game.score == Score(blue=1, red=0)
    assert Point(4, 3) in game.free_points()


ROUND_AN_EMPTY_POOL = """
    . . . . . . .
    . . . x . . .
    . . x o x . .
    . x o . o x .
    . . x o x . .
    . . . . . . .
    . . . . . . .
"""


def test_an_empty_enemy_pool_dies_with_its_walls():
    game = game_from(NO_TERRITORY, ROUND_AN_EMPTY_POOL)
    play(game, "df")
    assert game.score == Score(blue=4, red=0)
    assert Point(3, 3) not in game.free_points()


def test_after_undoing_a_capture_the_pool_inside_traps_again():
    game = game_from(NO_TERRITORY, ROUND_AN_EMPTY_POOL.replace(". x o . o x .", ". . o . o x ."))
    play(game, "bd", "aa", "df")
    assert game.score == Score(blue=4, red=0)
    for _ in range(3):
        game.undo()
    play(game, "ag", "aa", "dd")
    assert game.score == Score(blue=2, red=0), "the entering dot closes two diamonds first"
    game.undo()
    assert game.score == Score(0, 0)
    assert Point(3, 3) in game.free_points()


def test_after_undoing_a_dot_lost_in_a_pool_the_pool_is_as_it_was():
    diagram = """
        . . . . . .
        . . o o . .
        . o . . o .
        . . o o . .
        . . . . . .
    """
    game = game_from(OLD_STANDARD, diagram)
    before = game.free_points()
    game.play(Point(2, 2))
    assert game.score == Score(blue=0, red=1)
    assert Point(3, 2) not in game.free_points()
    game.undo()
    assert (game.score, game.free_points(), game.to_move) == (Score(0, 0), before, BLUE)
    game.play(Point(3, 2))
    assert game.score == Score(blue=0, red=1)
