import asyncio
import sys

import pytest

from tests.operating.faults import FAULTS, kill_a_worker
from tests.operating.storm import LostMove, ScriptedGame, run_storm
from tests.operating.tournament_storm import TournamentStorm
from tests.support.server import ROOT


def games(count):
    return [ScriptedGame(seed, length=60) for seed in range(count)]


def test_no_move_is_lost_or_doubled_and_no_game_is_lost_on_time(tmp_path):
    storm = run_storm(tmp_path, games(150), FAULTS, moves=1000)
    assert storm.acknowledged > 2000
    assert storm.faults.total() == len(FAULTS)


@pytest.mark.slow
def test_the_storm_catches_a_server_that_acknowledges_before_it_commits(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    careless = sys.executable, ROOT / "tests/operating/careless_server.py"
    with pytest.raises((ExceptionGroup, LostMove)) as caught:
        run_storm(tmp_path, games(50), [kill_a_worker] * 4, moves=200, command=careless)
    assert caught.type is LostMove or caught.group_contains(LostMove)


@pytest.mark.slow
def test_a_swiss_and_an_arena_of_64_each_lose_no_result_and_double_no_game(tmp_path):
    with TournamentStorm.on_two_workers(tmp_path) as storm:
        storm.prepare(players=64, rounds=7)
        asyncio.run(asyncio.wait_for(storm.run(FAULTS), 900))
        swiss, arena = storm.check(*storm.swiss), storm.check(*storm.arena)
    assert storm.rounds_in_storm > 1
    assert len({frozenset([each["blue"], each["red"]]) for each in swiss}) == len(swiss) == 7 * 32
    assert len(arena) > 2 * 32
