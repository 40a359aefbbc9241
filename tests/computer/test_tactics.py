"""Thirty positions for Blue to play, each in all eight orientations.

In a diagram, * marks the right points and ! a wrong one. A title may end with how many realms the
move must close.
"""

import math
from pathlib import Path

import pytest

from kropki.computer.player import think
from tests.support.diagrams import TERRITORY, dots_in, orientations, position_from

PLAYOUTS = 400


def problems():
    for path in sorted(Path(__file__).with_name("tactics").glob("*.txt")):
        for problem in path.read_text().split("\n\n"):
            heading, diagram = problem.split("\n", 1)
            title, _, closes = heading.partition(" | closes ")
            yield pytest.param(diagram, int(closes) if closes else None, id=f"{path.stem}: {title}")


@pytest.mark.parametrize("part", [slice(2), pytest.param(slice(2, 8), marks=pytest.mark.slow)])
@pytest.mark.parametrize(("diagram", "closes"), [*problems()])
def test_the_strongest_level_solves(diagram, closes, part):
    for seed, turned in [*enumerate(orientations(diagram))][part]:
        position = position_from(TERRITORY, turned)
        result = think(position, (), level=8, seconds=math.inf, seed=seed, playouts=PLAYOUTS)
        move = result.candidates[0].move
        assert move.dot not in dots_in(turned, "!")
        assert move.dot in (dots_in(turned, "*") or [move.dot])
        assert closes in (None, len(move.realms))
