"""The search and its model of the rules, against brute force with the rules engine."""

from collections import Counter
from math import dist
from random import Random

import pytest

from kropki import Colour, Game, Options
from kropki.grid import bits
from kropki.puzzles.fight import Fight
from kropki.puzzles.goals import GoalKind
from kropki.puzzles.proving import has_unclosed_pool
from kropki.puzzles.referees.fighting import fight_over
from kropki.puzzles.search import Search, Side
from tests.puzzles.reference import Contest, after_dot, free_points
from tests.puzzles.shipped import shipped_puzzles
from tests.support.diagrams import OLD_STANDARD


def random_positions(random, side):
    """A game that fills the middle first, so that its groups fight to the end."""
    position = Game(Options(OLD_STANDARD, side, side)).position
    while not position.result:
        yield position
        board = position.board
        inner = board.grid.points(board.free & ~board.grid.edge)
        dots = inner if inner and random.random() < 0.55 else free_points(position)
        position = after_dot(position, random.choice(dots))


def open_fights(position):
    for defender in Colour:
        for dot in bits(position.board.live(defender)):
            fight = Fight.on(position.board, dot, defender)
            if not fight.is_connected():
                yield defender, fight


def random_fight(random, free):
    """A shipped fight, with random dots on all but `free` points around the target."""
    while True:
        puzzle = random.choice([each for each in shipped_puzzles() if each.goal.target])
        position, defender = puzzle.position, Contest.of(puzzle).defender
        target = puzzle.goal.target[0]
        points = sorted(free_points(position), key=lambda p: dist(p, target) + 3 * random.random())
        blue = [point for point in points[free:] if random.random() < 0.5]
        red = set(points[free:]).difference(blue)
        position = position.after(
            position.judge_set_up(blue, red, to_move=random.choice([*Colour]))
        )
        fight = Fight.on(position.board, position.board.grid.bit(target), defender)
        if not has_unclosed_pool(position) and next(fight.paths()).bit_count() > 1:
            return position, defender, fight


def test_a_fight_follows_the_rules_engine_on_every_move():
    random, realms = Random(1), Counter()
    for _ in range(12):
        for position in random_positions(random, 8):
            mover, board = position.to_move, position.board
            defending, attacking = Fight.on(board, 0, mover), Fight.on(board, 0, mover.opponent)
            for point in board.grid.points(board.free & ~board.grid.edge):
                move = position.judge_move(mover, point)
                dot, after = board.grid.bit(point), position.after(move).board
                assert defending.after_defence(dot) == Fight.on(after, 0, mover)
                assert attacking.after_attack(dot) == Fight.on(after, 0, mover.opponent)
                realms.update("capture" if each.owner is mover else "trap" for each in move.realms)
    assert min(realms["capture"], realms["trap"]) > 10


def test_threats_and_counter_captures_are_those_of_the_rules_engine():
    random, checked = Random(2), Counter()
    for _ in range(12):
        for position in random_positions(random, 7):
            grid, mover = position.board.grid, position.to_move
            held = {grid.bit(dot): after_dot(position, dot).board for dot in free_points(position)}
            held = {dot: board.held.of(mover) for dot, board in held.items()}
            for defender, fight in open_fights(position):
                if defender is mover:
                    found, prey = fight.counter_captures(), fight.attackers
                else:
                    found, prey = fight.threats(next(fight.paths())), fight.target
                assert found == sum(dot for dot in held if held[dot] & prey)
                checked[defender is mover] += bool(found)
    assert min(checked[True], checked[False]) > 50


@pytest.mark.parametrize("timed", Side)
@pytest.mark.parametrize(("free", "left", "positions"), [(9, 4, 12), (11, 3, 6)])
def test_the_search_agrees_with_brute_force_on_every_move(timed, free, left, positions):
    random, outcomes = Random(free), set()
    for _ in range(positions):
        position, defender, fight = random_fight(random, free)
        contest = Contest(
            fight.target, defender, defender if timed is Side.DEFENDER else defender.opponent
        )
        mover = position.to_move
        remaining = left - (mover is contest.timed)
        for dot in free_points(position):
            after = after_dot(position, dot)
            winner = contest.brute_force_winner(after, remaining)
            if not contest.winner_now(after, remaining):
                reply = contest.solver_move(after, remaining)
                assert (reply is None) == (winner is mover)
                outcomes.add(winner is defender)
    assert outcomes == {True, False}


def test_the_attacker_gains_nothing_by_taking_every_point_outside_a_relevance_zone():
    checked = 0
    for puzzle in shipped_puzzles():
        if puzzle.goal.kind is GoalKind.CAPTURE and puzzle.depth in (3, 4):
            fight, left = fight_over(puzzle.goal, puzzle.position), puzzle.depth - 1
            outside = fight.free & ~Search(Side.ATTACKER)._solve(fight, Side.ATTACKER, left).zone
            filled = fight._replace(attackers=fight.attackers | outside, free=fight.free ^ outside)
            assert not filled.is_captured()
            assert not Search(Side.ATTACKER).winning_move(filled, Side.ATTACKER, left)
            checked += bool(outside)
    assert checked > 50
