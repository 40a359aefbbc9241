import math
from collections import Counter
from random import Random

from kropki import Game, Options, Start
from kropki.computer.boards import board_of, point_at
from kropki.computer.levels import LEVEL_SETTINGS, Level
from kropki.computer.network import shipped_network
from kropki.computer.player import think, warm_up
from kropki.computer.search import NUM_SYMMETRIES, MoveInfo, Search, Tuning


def test_each_glancing_level_takes_the_likeliest_move_more_often_than_the_one_below():
    moves = [MoveInfo(edge, edge, 0.5 ** (edge + 1), 0, 0.5, 0) for edge in range(20)]
    random, firsts = Random(0), []
    for level in LEVEL_SETTINGS.values():
        if level.temperature:
            chosen = Counter(level.rank(moves, random)[0].edge for _ in range(2000))
            assert max(chosen) <= 8
            firsts.append(chosen[0])
    assert len(firsts) > 1
    assert firsts == sorted(firsts)


def test_a_level_with_a_human_weight_plays_by_the_human_policy(monkeypatch):
    def likeliest(position, human_weight):
        tuning = Tuning(human_weight=human_weight)
        searches = (
            Search(board_of(position), shipped_network(), symmetry, tuning=tuning)
            for symmetry in range(NUM_SYMMETRIES)
        )
        return {point_at(search.move_infos()[0].point) for search in searches}

    warm_up()
    monkeypatch.setitem(LEVEL_SETTINGS, 1, Level(playouts=1, human_weight=1))
    position, unlike_its_own = Game(Options(start=Start.CROSS)).position, 0
    for seed in range(30):
        move = think(position, (), level=1, seconds=math.inf, seed=seed).candidates[0].move
        assert move.dot in likeliest(position, human_weight=1)
        unlike_its_own += move.dot not in likeliest(position, human_weight=0)
        position = position.after(move)
    assert unlike_its_own >= 3
