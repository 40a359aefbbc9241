from itertools import combinations

import pytest

from kropki import Variant
from kropki.computer.boards import COLOURS, board_of, point_at
from kropki.computer.core.nets import Nets, find_nets
from kropki.pools import all_pools
from tests.support.random_games import random_game


def pairs_that_capture(board, colour):
    """By trying every two neutral points that capture nothing alone."""
    grid, own, enemy = board.grid, board.live(colour), board.live(colour.opponent)
    pools = all_pools(grid, own) | all_pools(grid, enemy)

    def captures(*dots):
        return all_pools(grid, own | grid.set_of(dots)) & enemy

    quiet = [dot for dot in grid.points(board.free & ~pools) if not captures(dot)]
    return [pair for pair in combinations(quiet, 2) if captures(*pair)]


@pytest.mark.parametrize("seed", range(12))
def test_every_capture_that_is_two_dots_away_is_found(seed):
    _, history = random_game(Variant.OLD_STANDARD, seed)
    nets, found = Nets.zeroed(), 0
    for _, position in history[::7]:
        for side, colour in enumerate(COLOURS):
            find_nets(nets, board_of(position), side)
            expected = {dot for pair in pairs_that_capture(position.board, colour) for dot in pair}
            assert {point_at(index) for index in nets.size[side].nonzero()[0]} == expected
            found += len(expected)
    assert found
