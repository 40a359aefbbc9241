import math

import numpy as np
import pytest

from kropki import Game, Options, Start, Variant
from kropki.computer import player
from kropki.computer.boards import board_of, point_at
from kropki.computer.core import tree
from kropki.computer.core.features import EDGE, OWN_DOT, SECOND_LINE
from kropki.computer.network import shipped_network
from kropki.computer.search import NUM_SYMMETRIES, Budget, Search, Tuning

SIDE = 7
OPEN, SETTLED = 40, 10


class SecondLineNetwork:
    """Likes the second line by one logit, though only dots in the centre gain anything."""

    def __init__(self, spread, gain):
        self.spread, self.gain = spread, gain

    def evaluate(self, planes):
        [planes] = planes
        centre = 1 - planes[EDGE] - planes[SECOND_LINE]
        heads = np.zeros((tree.NUM_HEADS, *centre.shape), np.float32)
        heads[tree.POLICY] = heads[tree.HUMAN_POLICY] = planes[SECOND_LINE] - 300 * planes[EDGE]
        heads[tree.MARGIN] = self.gain * centre * (planes[OWN_DOT] - planes[OWN_DOT + 1])
        heads[tree.VARIANCE] = self.spread**2 / centre.size
        return heads.ravel()


def plays_in_the_centre(monkeypatch, network, variant=Variant.TERRITORY, level=8):
    monkeypatch.setattr(player, "shipped_network", lambda: network)
    position = Game(Options(variant, SIDE, SIDE)).position
    thought = player.think(position, (), level=level, seconds=math.inf, seed=0, playouts=250)
    return all(2 <= at < SIDE - 2 for at in thought.candidates[0].move.dot)


@pytest.mark.parametrize(
    ("spread", "gain", "overrules"), [(OPEN, 0.5, False), (OPEN, 4, True), (SETTLED, 0.5, True)]
)
def test_a_small_gain_overrules_a_natural_move_only_once_little_is_open(
    monkeypatch, spread, gain, overrules
):
    assert plays_in_the_centre(monkeypatch, SecondLineNetwork(spread, gain)) is overrules


@pytest.mark.parametrize(
    ("variant", "level"),
    [(Variant.NO_TERRITORY, 8), (Variant.OLD_STANDARD, 8), (Variant.TERRITORY, 7)],
)
def test_other_rules_and_levels_take_the_small_gain(monkeypatch, variant, level):
    assert plays_in_the_centre(monkeypatch, SecondLineNetwork(OPEN, 0.5), variant, level)


def priors_of(search):
    return {point_at(info.point): info.prior for info in search.move_infos()[:8]}


def opening_search(width, height, symmetry=0, **tuning):
    position = Game(Options(width=width, height=height, start=Start.CROSS, handicap=2)).position
    return Search(board_of(position), shipped_network(), symmetry, tuning=Tuning(**tuning))


def test_the_priors_are_the_same_whichever_way_the_search_sees_the_board():
    searches = [opening_search(30, 25, symmetry) for symmetry in range(NUM_SYMMETRIES)]
    assert priors_of(searches[0]) != pytest.approx(priors_of(searches[5]), rel=0.01)
    for search in searches:
        search.lean_on_priors(Budget())
        assert priors_of(search) == pytest.approx(priors_of(searches[0]), rel=0.001)


def test_with_no_time_left_the_policies_are_blended_in_one_symmetry():
    search = opening_search(30, 25)
    search.lean_on_priors(Budget(deadline=0))
    assert priors_of(search) == pytest.approx(priors_of(opening_search(30, 25, human_weight=0.5)))


def test_the_opening_of_a_small_board_is_left_to_the_search():
    search = opening_search(15, 15)
    before = search.move_infos()
    search.lean_on_priors(Budget())
    assert search.move_infos() == before
