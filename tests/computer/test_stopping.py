import math
from dataclasses import replace
from random import Random

import pytest

from kropki import Game, Options, Variant
from kropki.computer import stopping
from kropki.computer.player import think
from kropki.computer.thought import LEVELS
from tests.support.diagrams import BLUE, NO_TERRITORY, RED, dots_in, orientations, position_from

# Blue captures at * with the first move of each test. Red then passes the turn back at the edge.
SAFE_LEAD = """
    . . x x x . . . .
    . . x o x . . . .
    . . x * x . . . .
    . . . . . . . . .
    . . . . . . o . .
    . . . . . . . . .
    . . . . . . . . !
"""
LOOSE_DOT = SAFE_LEAD.replace(". . . . . . o . .", ". . . . . . o x .")
# N2 spares the lowest dot, since it reaches the edge through Blue's pool. Red can enter at +.
POOL_WITH_A_WEAK_WALL = """
    . . x x x . x . .
    . . x o x x x x .
    . . x * x x + x .
    . . . . . . x . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . !
"""


def search(position, level=8, komi=0):
    return think(position, (), level=level, seconds=math.inf, seed=0, playouts=20, komi=komi)


def one_ahead(diagram):
    position = position_from(NO_TERRITORY, diagram.replace("+", "."))
    for mark in "*!":
        position = position.after(position.judge_move(position.to_move, *dots_in(diagram, mark)))
    assert position.board.score.lead == 1
    return position


@pytest.mark.parametrize("level", LEVELS)
def test_it_stops_when_that_wins(level):
    thought = search(one_ahead(SAFE_LEAD), level)
    assert (thought.stops, thought.win_chance) == (True, 1)


@pytest.mark.parametrize("diagram", [LOOSE_DOT, POOL_WITH_A_WEAK_WALL])
def test_it_plays_on_when_stop_would_give_the_lead_away(diagram):
    for turned in orientations(diagram):
        assert stopping.lead_after_stop(one_ahead(turned)) == 0
        assert not search(one_ahead(turned)).stops


def test_it_does_not_stop_ahead_by_less_than_komi():
    assert not search(one_ahead(SAFE_LEAD), komi=1.5).stops
    assert search(one_ahead(SAFE_LEAD), komi=0.5).stops


def test_after_the_opponents_stop_it_enters_a_pool_last_and_then_stops():
    position = one_ahead(POOL_WITH_A_WEAK_WALL)
    position, dots = position.after(position.judge_stop(BLUE)), []
    while not (thought := search(position, level=1)).stops:
        position = position.after(thought.candidates[0].move)
        dots.append(thought.candidates[0].move.dot)
    assert dots[-1:] == [*dots_in(POOL_WITH_A_WEAK_WALL, "+")]
    assert position.board.score == (1, 1)
    assert (thought.lead, thought.win_chance) == (0, 0.5)


def best_by_trying_everything(position, seen):
    key = (position.board.dots, position.board.held)
    if key not in seen:
        leads = [stopping.lead_of(position.to_move, position.board)]
        for dot in position.board.grid.points(position.board.free):
            after = position.after(position.judge_move(position.to_move, dot))
            leads.append(best_by_trying_everything(after, seen))
        seen[key] = max(leads)
    return seen[key]


def test_no_order_of_dots_takes_more_after_stop():
    raids = 0
    for seed in range(400):
        random, game = Random(seed), Game(Options(Variant.NO_TERRITORY, 6, 6))
        while len(game.free_points()) > 7:
            game.play(random.choice(game.free_points()))
        for stopper in (BLUE, RED) * (not game.result):
            position = replace(game.position, to_move=stopper)
            stopped = position.after(position.judge_stop(stopper))
            moves, _ = stopping.best_last_turn(stopped)
            raids += bool(moves)
            if moves or seed % 10 == 0:
                best = best_by_trying_everything(stopped, {})
                assert stopping.lead_after_stop(position) == -best <= stopping.most_kept(position)
    assert raids > 5
