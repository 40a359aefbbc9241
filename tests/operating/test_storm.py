import sys

import pytest

from tests.operating.faults import FAULTS, kill_a_worker
from tests.operating.storm import LostMove, ScriptedGame, run_storm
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
