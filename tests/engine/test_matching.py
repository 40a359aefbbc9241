from itertools import product
from random import Random

from kropki import Colour, Point
from kropki.board import Board
from kropki.grid import grid_of
from kropki.matching import Layout, dots_of, matches


def board_of(dots, side):
    board = Board(grid_of(side, side))
    for x, y, colour in dots:
        board = board.with_dot([*Colour][colour], Point(x, y))
    return board


def distance(game, other):
    """The fewest differing dots, by trying every symmetry and every shift that pairs two dots."""
    most = 0
    for across, down, turns, swaps in product((1, -1), (1, -1), (1, -1), (0, 1)):
        moved = [(*(x * across, y * down)[::turns], side ^ swaps) for x, y, side in game]
        for (x, y, _), (to_x, to_y, _) in product(moved, other):
            shifted = {(a + to_x - x, b + to_y - y, side) for a, b, side in moved}
            most = max(most, len(shifted & other))
    return len(game) + len(other) - 2 * most


def test_matching_agrees_with_trying_every_placement():
    random, outcomes = Random(7), set()
    for _ in range(80):
        points = random.sample([*product(range(5), repeat=2)], 11)
        dots = [(x, y, random.randrange(2)) for x, y in points]
        game, left, top = dots[:8], random.choice((0, 20, 47)), random.choice((0, 47))
        other = {(left + y, top + 4 - x, 1 - side) for x, y, side in random.sample(dots, 8)}
        layouts, least = [Layout.of(board_of(other, 52))], distance(game, other)
        for tolerance in range(7):
            is_found = any(matches(dots_of(board_of(game, 5)), layouts, tolerance))
            assert is_found == (least <= tolerance)
            outcomes.add(is_found)
    assert outcomes == {False, True}
