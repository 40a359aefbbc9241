"""What must hold in every game, tried on seeded random ones."""

from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from kropki import Colour, Point, Variant
from kropki.colours import ByColour
from kropki.pools import all_pools
from kropki.position import Move, Position, Stop
from kropki.rings import steps
from kropki.variants.chosen import check_ring
from kropki.variants.count import count
from kropki.variants.hints import hints
from tests.support.diagrams import game_at
from tests.support.random_games import random_game

SEEDS = range(20)
game_for = cache(random_game)
every_game = pytest.mark.parametrize(("variant", "seed"), list(product(Variant, SEEDS)))


@pytest.mark.parametrize("variant", Variant)
def test_the_random_games_hold_captures_and_recaptures(variant):
    realms = swallowed = 0
    for seed in SEEDS:
        _, history = game_for(variant, seed)
        closed = sum(len(turn.realms) for turn, _ in history)
        realms += closed
        swallowed += closed - len(history[-1][1].board.outermost)
    assert realms > 80
    assert swallowed > 3


class Symmetry:
    """One of the eight orientations, with or without the colours swapped."""

    def __init__(self, options, flip_x, flip_y, transpose, swap):
        self.flip_x, self.flip_y, self.transpose, self.swap = flip_x, flip_y, transpose, swap
        self.width, self.height = options.width, options.height
        turned = replace(options, width=self.height, height=self.width)
        self.options = turned if transpose else options

    def point(self, point):
        x = self.width - 1 - point.x if self.flip_x else point.x
        y = self.height - 1 - point.y if self.flip_y else point.y
        return Point(y, x) if self.transpose else Point(x, y)

    def points(self, points):
        return tuple(map(self.point, points))

    def colour(self, colour):
        return colour.opponent if self.swap else colour

    def pair(self, pair):
        return ByColour(*(pair[::-1] if self.swap else pair))

    def opening(self, position):
        grid = position.board.grid
        dots = self.pair([self.points(grid.points(dots)) for dots in position.board.dots])
        return Position.opening(self.options, dots, self.colour(position.to_move))


@every_game
def test_the_result_is_the_same_in_every_orientation_and_with_colours_swapped(variant, seed):
    opening, history = game_for(variant, seed)
    grid = opening.board.grid
    for flags in product((False, True), repeat=4):
        symmetry = Symmetry(opening.options, *flags)
        image = symmetry.opening(opening)
        for number, (turn, position) in enumerate(history):
            colour = symmetry.colour(turn.colour)
            if isinstance(turn, Stop):
                # The order of the server's dots follows the orientation. The score does not.
                stopped = image.after(image.judge_stop(colour))
                assert stopped.board.score == symmetry.pair(position.board.score)
                break
            rings = [symmetry.points(ring) for ring in turn.own_rings]
            image = image.after(image.judge_move(colour, symmetry.point(turn.dot), rings))
            assert image.board.score == symmetry.pair(position.board.score)
            if turn.realms:
                dead = symmetry.points(grid.points(position.board.dead))
                assert image.board.dead == image.board.grid.set_of(dead)
            if number % 10 == 0:
                lead = count(position.board, position.to_move).lead
                assert count(image.board, image.to_move).lead == (-lead if symmetry.swap else lead)


def snapshot(game):
    dots = [game.live_dots(colour) for colour in Colour]
    return dots, game.free_points(), game.score, game.to_move, game.result, game.count()


@every_game
def test_undo_restores_everything(variant, seed):
    opening, history = game_for(variant, seed)
    game = game_at(opening)

    def redo(turn):
        game.stop(turn.colour) if isinstance(turn, Stop) else game.play(turn.dot, turn.own_rings)

    snapshots = [snapshot(game)]
    for turn, _ in history:
        redo(turn)
        snapshots.append(snapshot(game))
    for turn, _ in reversed(history):
        game.undo()
        redo(turn)
        assert snapshot(game) == snapshots.pop()
        game.undo()
        assert snapshot(game) == snapshots[-1]


def winds_round(ring, point):
    """A winding number, which shares no code with the engine's count of crossings."""
    turns = 0
    for a, b in steps(ring):
        side = (b.x - a.x) * (point.y - a.y) - (point.x - a.x) * (b.y - a.y)
        turns += (a.y <= point.y < b.y and side > 0) - (b.y <= point.y < a.y and side < 0)
    return turns != 0 and point not in ring


@every_game
def test_scores_equal_a_naive_recount(variant, seed):
    opening, history = game_for(variant, seed)
    grid = opening.board.grid
    dots = {dot: colour for colour in Colour for dot in grid.points(opening.board.live(colour))}
    owners = {}
    for turn, position in history:
        placed = [turn.dot] if isinstance(turn, Move) else turn.dots
        dots |= dict.fromkeys(placed, turn.colour if isinstance(turn, Move) else position.to_move)
        for owner, ring in turn.realms:
            owners |= {point: owner for point in grid.points(grid.all) if winds_round(ring, point)}
        recount = [
            sum(owners.get(dot) is colour and dots[dot] is not colour for dot in dots)
            for colour in Colour
        ]
        assert list(position.board.score) == recount
        assert position.board.free.bit_count() == grid.width * grid.height - len({*dots, *owners})


@every_game
def test_every_ring_that_the_engine_finds_could_have_been_drawn(variant, seed):
    before, history = game_for(variant, seed)
    for turn, position in history:
        if isinstance(turn, Move):
            board = before.board.with_dot(turn.colour, turn.dot)
            for realm in turn.realms:
                check_ring(board, realm.owner, realm.ring)
                board = board.with_realm(realm)
            assert board == position.board
        before = position


@pytest.mark.parametrize("seed", SEEDS)
def test_stop_loses_the_dots_that_are_cut_off_and_replays_as_moves(seed):
    _, history = game_for(Variant.OLD_STANDARD, seed)
    for (_, position), stopper in product(history[5:-1:4], Colour):
        position = replace(position, options=replace(position.options, variant="no-territory"))
        board, grid = position.board, position.board.grid
        own = board.live(stopper)
        potential_walls = board.live(stopper.opponent) | board.free & ~all_pools(grid, own)
        stop = position.judge_stop(stopper)
        stopped = position.after(stop).board
        assert stopped.live(stopper) == own & ~all_pools(grid, potential_walls)
        for dot in stop.dots:
            position = replace(position, to_move=stopper.opponent)
            position = position.after(position.judge_move(stopper.opponent, dot))
        assert position.board == stopped


@pytest.mark.parametrize("seed", SEEDS)
def test_hints_miss_no_dot_that_a_move_could_close(seed):
    _, history = game_for(Variant.TERRITORY, seed)
    for _, position in history[::7]:
        board, grid, mover = position.board, position.board.grid, position.to_move
        found = hints(board, mover)
        for dot in grid.points(board.free):
            walls = board.live(mover) | grid.bit(dot)
            captures = found.closable + found.completing.get(dot, [])
            hinted = grid.set_of(prey for capture in captures for prey in capture.dots)
            assert hinted == all_pools(grid, walls) & board.live(mover.opponent)
