"""The search's board against the rules engine, through whole games."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kropki import Colour, Game, Options, Start, Variant
from kropki.computer.boards import COLOURS, board_of, point_at
from kropki.computer.core.board import AROUND, EMPTY, counted_lead, final_lead
from kropki.computer.core.moves import play
from kropki.computer.core.threats import MIN_CAPTURE_CLASS
from kropki.pools import all_pools
from kropki.variants.count import count
from kropki.variants.hints import hints
from tests.support.random_games import random_game


def points_where(flags):
    return {point_at(index) for index in flags.nonzero()[0]}


def assert_agree(board, position):
    real, grid = position.board, position.board.grid
    assert points_where(board.colour == EMPTY) == set(grid.points(real.free))
    for side, colour in enumerate(COLOURS):
        owned = real.live(colour) | real.held.of(colour)
        assert points_where(board.colour == side) == set(grid.points(owned))
    counted = count(real, position.to_move)
    assert board.captive_lead == counted.score.lead
    assert board.free - board.pool_points == counted.neutral_points
    assert counted_lead(board) == counted.lead
    is_counted = position.options.variant is Variant.TERRITORY
    assert final_lead(board) == (counted.lead if is_counted else real.score.lead)


def both_boards(options, seed):
    """Captures and dots next to the last make fights, and random dots make invasions."""
    random = Random(seed)
    position = Game(options, seed=seed).position
    board = board_of(position)
    while board.free > 1:
        free = (board.colour == EMPTY).nonzero()[0].tolist()
        rings = board.threat[board.to_move].nonzero()[0].tolist()
        near = [dot for dot in free if dot - board.last in AROUND and board.line[dot]]
        point = random.choice(random.choice([rings, near, near, free]) or free)
        earlier = board.closed_count
        play(board, point)
        captives = [point_at(dot) for dot in board.closed[earlier : board.closed_count]]
        move = position.judge_move(position.to_move, point_at(point), enclose=captives)
        position = position.after(move)
        yield board, position


games = st.builds(
    both_boards,
    st.builds(
        Options,
        variant=st.sampled_from([Variant.TERRITORY, Variant.NO_TERRITORY]),
        width=st.integers(7, 13),
        height=st.integers(7, 13),
        start=st.sampled_from(Start),
    ),
    st.integers(0, 2**32),
)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(games)
def test_every_move_leaves_the_same_dots_realms_and_count(game):
    for board, position in game:
        assert_agree(board, position)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(games)
def test_what_a_move_updates_is_what_a_rebuild_finds(game):
    for board, position in game:
        fresh = board_of(position)
        assert (board.status == fresh.status).all()
        assert (board.around[board.colour == EMPTY] == fresh.around[board.colour == EMPTY]).all()
        assert (board.threat == fresh.threat).all()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(games)
def test_captures_are_seen_where_the_engine_hints_at_them(game):
    for board, position in game:
        real, grid = position.board, position.board.grid
        pools = all_pools(grid, real.live(Colour.BLUE)) | all_pools(grid, real.live(Colour.RED))
        neutral = set(grid.points(real.free & ~pools))
        for side, colour in enumerate(COLOURS):
            seen = points_where(board.threat[side] >= MIN_CAPTURE_CLASS)
            assert seen & neutral == hints(real, colour).completing.keys() & neutral


@pytest.mark.parametrize("seed", range(25))
def test_positions_with_odd_rings_and_forgotten_pools_are_read_alike(seed):
    _, history = random_game(Variant.TERRITORY, seed)
    for _, position in history:
        assert_agree(board_of(position), position)


def test_the_largest_board_agrees_to_the_end():
    for board, position in both_boards(Options(width=52, height=52), seed=1):
        if board.turn % 100 == 0 or board.free < 3:
            assert_agree(board, position)
