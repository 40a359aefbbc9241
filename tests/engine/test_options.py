from contextlib import suppress
from itertools import combinations, product
from random import Random

import pytest

from kropki import Game, Options, Point, Start, Variant
from kropki.grid import grid_of
from kropki.options import BadOptions
from kropki.pools import all_pools
from kropki.starts import set_up, start_of
from tests.support.diagrams import BLUE, RED

SIZES = [(7, 7), (7, 52), (8, 9), (15, 15), (39, 32), (52, 52)]


def test_one_cross_is_central():
    game = Game(Options(width=39, height=32, start=Start.CROSS))
    assert game.live_dots(BLUE) == [Point(18, 15), Point(19, 16)]
    assert game.live_dots(RED) == [Point(19, 15), Point(18, 16)]
    assert game.to_move is BLUE


@pytest.mark.parametrize(
    ("start", "left", "top", "rows"),
    [
        (Start.TWO_CROSSES, 17, 15, ["BRRB", "RBBR"]),
        (Start.THREE_CROSSES, 18, 14, [".R.", "BRB", "RBR", ".B."]),
    ],
)
def test_two_and_three_crosses_are_a_central_block(start, left, top, rows):
    game = Game(Options(width=39, height=32, start=start))
    letters = dict.fromkeys(game.live_dots(BLUE), "B") | dict.fromkeys(game.live_dots(RED), "R")
    columns = range(left, left + len(rows[0]))
    shown = [
        "".join(letters.pop(Point(x, top + y), ".") for x in columns) for y in range(len(rows))
    ]
    assert (shown, letters, game.to_move) == (rows, {}, BLUE)


def test_any_start_that_fits_a_small_board_is_set_up_and_recognised():
    for width, height, start, handicap in product((5, 6, 7), (5, 6, 8), Start, (0, 2, 5, 9)):
        with suppress(BadOptions):
            options = Options(width=width, height=height, start=start, handicap=handicap)
            blue, red = set_up(options, Random(1))
            assert len({*blue, *red}) == 2 * len(red) + handicap
            assert start_of(options, red) is start


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_four_crosses_keep_apart_and_off_the_edge(width, height):
    options = Options(width=width, height=height, start=Start.FOUR_CROSSES)
    for seed in range(30):
        blue, red = set_up(options, Random(seed))
        assert len({*blue, *red}) == 16
        assert all(0 < x < width - 1 and 0 < y < height - 1 for x, y in blue + red)
        for a, b in combinations(blue[::2], 2):
            assert max(abs(a.x - b.x), abs(a.y - b.y)) > 2


def test_four_crosses_fall_differently_from_game_to_game():
    options = Options(start=Start.FOUR_CROSSES)
    assert len({set_up(options, Random(seed)) for seed in range(20)}) == 20


@pytest.mark.parametrize(("size", "start"), [*product(SIZES, Start)])
def test_blue_gets_every_handicap_dot_and_red_moves_first(size, start):
    for handicap in range(2, 10):
        game = Game(Options(Variant.OLD_STANDARD, *size, start, handicap), seed=1)
        assert len(game.live_dots(BLUE)) - len(game.live_dots(RED)) == handicap
        assert (game.to_move, game.score) == (RED, (0, 0))


@pytest.mark.parametrize(
    ("side", "start"),
    [*product((6, 7, 8), [Start.CROSS]), *product((7, 8, 9), [Start.FOUR_CROSSES])],
)
def test_a_handicap_walls_in_no_red_dot(side, start):
    grid = grid_of(side, side)
    for handicap, seed in product(range(2, 10), range(5)):
        game = Game(Options(width=side, height=side, start=start, handicap=handicap), seed=seed)
        blue, red = (grid.set_of(game.live_dots(colour)) for colour in (BLUE, RED))
        assert not all_pools(grid, blue) & red


def test_handicap_dots_are_spread_evenly():
    dots = Game(Options(width=15, height=15, handicap=9)).live_dots(BLUE)
    assert set(dots) == set(product((3, 7, 11), repeat=2))


@pytest.mark.parametrize(
    "options",
    [
        {"width": 4},
        {"height": 53},
        {"handicap": 1},
        {"handicap": 10},
        {"instant_win": -1},
        {"width": 6, "start": Start.FOUR_CROSSES},
        {"width": 5, "height": 5, "start": Start.CROSS, "handicap": 6},
    ],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(BadOptions):
        Options(**options)


def test_options_may_be_given_by_name():
    assert Options("no-territory", start="cross").variant is Variant.NO_TERRITORY
