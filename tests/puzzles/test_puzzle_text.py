"""A puzzle's line of text, its id and its goal in words."""

import pytest

from kropki.puzzles.puzzle import BadPuzzle, Puzzle
from tests.puzzles.examples import CLOSE, LADDER, NET, POOL, SAVE, puzzle_from
from tests.support.diagrams import orientations


def test_the_id_is_the_same_in_every_orientation():
    rows = LADDER.as_text().split()[-1].split("/")
    diagram = "\n".join(" ".join(row) for row in rows)
    turned = {puzzle_from("ladder 5 0", each) for each in orientations(diagram)}
    assert len(turned) == 8
    assert {puzzle.id for puzzle in turned} == {LADDER.id}


def test_the_id_never_changes_since_the_site_stores_it():
    assert (LADDER.id, NET.id) == ("6a6fd6444e", "3f0ffa040e")


@pytest.mark.parametrize(
    ("puzzle", "sentence"),
    [
        (LADDER, "Capture the marked group within 5 moves."),
        (POOL, "Capture the marked group with one move."),
        (SAVE, "Make one move, so that Red cannot capture the marked group within 2 moves."),
        (CLOSE, "Close with one move, so that you lead by at least 2 after any reply."),
    ],
)
def test_the_goal_is_one_sentence(puzzle, sentence):
    assert str(puzzle.goal.sentence) == sentence


@pytest.mark.parametrize(
    "line",
    [
        "",
        "riddle 1 0 ...../..O../...../...../.....",
        "capture 8 0 ...../..O../...../...../.....",
        "capture 1 0 ...../..O./...../...../.....",
        "capture 1 0 ...../..o../...../...../.....",
        "capture 1 0 ...../..X../...../...../.....",
        "stop 1 0 ...../..X../...../...../.....",
        "capture 1 0 .../.O./...",
    ],
)
def test_a_malformed_line_is_refused(line):
    with pytest.raises(BadPuzzle):
        Puzzle.from_text(line)
