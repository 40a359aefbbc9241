import sys

import pytest

from tests.operating.storm import FAULTS, GAMES_AT_ONCE, LostMove, ScriptedGame, weather
from tests.support.server import ROOT


def games():
    return [ScriptedGame(seed, length=60) for seed in range(GAMES_AT_ONCE)]


def test_no_acknowledged_move_is_lost_or_doubled(tmp_path):
    acknowledged, caused = weather(tmp_path, games(), [*FAULTS, FAULTS[0]], pace=1.5)
    assert acknowledged > 2000
    assert caused.keys() == {*FAULTS}


def test_the_storm_catches_a_server_that_acknowledges_before_it_commits(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    careless = sys.executable, ROOT / "tests/operating/careless_server.py"
    with pytest.raises((ExceptionGroup, LostMove)) as caught:
        weather(tmp_path, games(), [FAULTS[0]] * 4, pace=1.0, program=careless)
    assert caught.type is LostMove or caught.group_contains(LostMove)
