"""A sound puzzle passes its proof, and a damaged one does not."""

import pytest

from kropki.puzzles import proving
from kropki.puzzles.judging import hint
from kropki.puzzles.proving import prove
from kropki.puzzles.puzzle import BadPuzzle, Puzzle, Theme
from kropki.puzzles.themes import theme_of
from tests.puzzles import examples
from tests.puzzles.examples import CLOSE, EDGE, LADDER, NET, POOL, SAVE, UNSAFE_STOP
from tests.puzzles.reference import reaches_goal


def damaged(puzzle, old, new):
    assert old in puzzle.as_text()
    return Puzzle.from_text(puzzle.as_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("puzzle", "theme"),
    [(LADDER, Theme.LADDER), (NET, Theme.NET), (POOL, Theme.POOL), (examples.TWO_WAYS, "capture")],
)
def test_a_capture_takes_its_theme_from_its_solution(puzzle, theme):
    prove(puzzle)
    assert theme_of(damaged(puzzle, puzzle.theme, "capture")) == theme


@pytest.mark.parametrize(
    ("puzzle", "old", "new"),
    [
        (LADDER, "ladder 5", "ladder 4"),
        (LADDER, "ox....Ox.", "oo....Ox."),
        (NET, "..oxx..", "..ox..."),
        (EDGE, "..x.xo", "....xo"),
        (SAVE, "..x.oooo/..xoooox/..xxxxxo", "....oooo/..ooooox/...xxxxo"),
        (CLOSE, "close 1 2", "close 1 3"),
        (UNSAFE_STOP, "....../......", "....../....x."),
    ],
)
def test_the_solver_and_the_rules_engine_both_reject_a_damaged_puzzle(puzzle, old, new):
    turn, broken = hint(puzzle), damaged(puzzle, old, new)
    assert reaches_goal(puzzle, turn)
    assert not reaches_goal(
        broken, broken.position.judge_move(turn.colour, turn.dot, turn.own_rings)
    )
    with pytest.raises(BadPuzzle, match="cannot be reached"):
        prove(broken)


@pytest.mark.parametrize(
    ("puzzle", "old", "new", "flaw"),
    [
        (LADDER, "ladder 5", "ladder 6", "Fewer moves"),
        (LADDER, "ladder", "net", "another theme"),
        (CLOSE, "close 1 2", "close 1 0", "Too many first moves"),
        (CLOSE, "close 1", "close 2", "one move"),
        (examples.TWO_WAYS, "xOOx", "xOox", "whole group"),
        (examples.TWO_WAYS, "..x.x.", "..xxx.", "surrounded already"),
        (POOL, ".xOx../.o.o..", "OOOx../.O.o..", "edge already"),
    ],
)
def test_a_puzzle_that_is_no_puzzle_is_rejected(puzzle, old, new, flaw):
    with pytest.raises(BadPuzzle, match=flaw):
        prove(damaged(puzzle, old, new))


def test_a_puzzle_that_is_slow_to_judge_is_rejected(monkeypatch):
    monkeypatch.setattr(proving, "MAX_NODES", 10)
    with pytest.raises(BadPuzzle, match="too long"):
        prove(LADDER)
