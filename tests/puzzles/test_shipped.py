"""The puzzles that come with the package."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from kropki.position import Stop
from kropki.puzzles.cropping import MAX_SIDE
from kropki.puzzles.goals import GoalKind
from kropki.puzzles.judging import hint, judge, solution
from kropki.puzzles.proving import prove
from kropki.puzzles.puzzle import MAX_DEPTH, Theme
from kropki.puzzles.referees import referee_for
from kropki.puzzles.referees.base import Status
from kropki.puzzles.themes import theme_of
from kropki.sgf.record import read
from tests.puzzles.reference import Contest, moves_after_first, reaches_goal, replay, write_turn
from tests.puzzles.shipped import LINES, shipped_puzzles
from tests.support.diagrams import BLUE, RED, orientations

PUZZLES = shipped_puzzles()


def sample(puzzles, each):
    """A seeded choice of up to `each` puzzles for every theme and depth."""
    taken, chosen = Counter(), []
    for puzzle in Random(0).sample(puzzles, len(puzzles)):
        taken[puzzle.theme, puzzle.depth] += 1
        if taken[puzzle.theme, puzzle.depth] <= each:
            chosen.append(puzzle)
    return chosen


def for_each(puzzles):
    names = [f"{puzzle.theme}-{puzzle.depth}-{puzzle.id}" for puzzle in puzzles]
    return pytest.mark.parametrize("puzzle", puzzles, ids=names)


def test_every_theme_and_depth_is_there():
    themes = Counter(puzzle.theme for puzzle in PUZZLES)
    assert len(PUZZLES) >= 500
    assert min(themes[theme] for theme in Theme) >= 35
    assert {puzzle.depth for puzzle in PUZZLES} == set(range(1, MAX_DEPTH + 1))


def test_stop_is_often_the_answer_and_often_not():
    stops = Counter(isinstance(hint(each), Stop) for each in PUZZLES if each.theme is Theme.STOP)
    assert min(stops[True], stops[False]) >= 15


def test_every_board_suits_a_phone():
    grids = {puzzle.position.board.grid for puzzle in PUZZLES}
    assert max(max(grid.width, grid.height) for grid in grids) <= MAX_SIDE


def test_no_two_are_alike_or_nearly_so():
    assert len({puzzle.id for puzzle in PUZZLES}) == len(PUZZLES)
    forms = {}
    for puzzle in PUZZLES:
        rows = puzzle.as_text().split()[-1].lower().split("/")
        turned = [each.split() for each in orientations("\n".join(map(" ".join, rows)))]
        size = tuple(sorted((len(rows), len(rows[0]))))
        forms.setdefault(size, []).append(turned)
    for same_size in forms.values():
        for one, other in combinations(same_size, 2):
            assert min(sum(map(str.__ne__, one[0], form)) for form in other) > 6


def test_text_and_sgf_give_back_each_puzzle():
    for line, puzzle in zip(LINES, PUZZLES, strict=True):
        assert puzzle.as_text() == line
        [record] = read(puzzle.sgf)
        assert (record.final, record.assumed) == (puzzle.position, ())
        assert {mark.point for mark in record.tree.steps[0].marks} == set(puzzle.goal.target)


@pytest.mark.parametrize("theme", Theme)
def test_a_solution_is_legal_and_has_the_stated_depth_and_theme(theme):
    for puzzle in sample([each for each in PUZZLES if each.theme is theme], each=3):
        turns = solution(puzzle)
        end = replay(puzzle.position, turns)
        assert theme_of(puzzle) is theme
        if puzzle.goal.kind in (GoalKind.CAPTURE, GoalKind.CONNECT):
            assert len(turns) == 2 * puzzle.depth - 1
            assert Contest.of(puzzle).winner_now(end, left=1) is BLUE


def test_the_rules_engine_proves_every_puzzle_of_one_or_two_moves():
    shallow = [puzzle for puzzle in PUZZLES if puzzle.depth <= 2]
    assert [puzzle.id for puzzle in shallow if not reaches_goal(puzzle, hint(puzzle))] == []


@for_each(sample([each for each in PUZZLES if each.depth > 2], each=1))
@pytest.mark.slow
def test_the_rules_engine_proves_a_deeper_puzzle_against_every_defence(puzzle):
    assert reaches_goal(puzzle, hint(puzzle))


@for_each(sample([each for each in PUZZLES if each.depth <= 3], each=2))
def test_the_rules_engine_agrees_with_the_verdict_on_every_first_turn(puzzle):
    for turn in referee_for(puzzle.goal).turns(puzzle.position):
        verdict = judge(puzzle, [write_turn(turn)])
        assert replay(puzzle.position, (turn, *verdict.answer)) == verdict.position
        if verdict.status is Status.WRONG and puzzle.goal.target:
            after, left = puzzle.position.after(turn), moves_after_first(puzzle.goal)
            assert Contest.of(puzzle).is_proved(RED, after, left)
        else:
            assert reaches_goal(puzzle, turn) == (verdict.status is not Status.WRONG)


@for_each(sample([each for each in PUZZLES if each.depth in (4, 5)], each=1))
def test_no_move_passes_the_limit_of_nodes(puzzle):
    assert prove(puzzle) is None
